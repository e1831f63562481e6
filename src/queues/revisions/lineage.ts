import type { Journal } from "../../journal/journal.ts";
import type { QueueTask } from "../queue-task.ts";
import { findQueueTask } from "../store/queue-queries.ts";

/** The task and those that it revises, oldest first. */
export function readRevisionChain(journal: Journal, task: QueueTask): QueueTask[] {
  const source = task.revision && findQueueTask(journal, task.revision.source);
  return source === undefined ? [task] : [...readRevisionChain(journal, source), task];
}

/** Every task that is linked to this one by revising or replacing, oldest first. */
export function readLineage(journal: Journal, task: QueueTask): QueueTask[] {
  const found = new Map([[task.id, task]]);
  // A map's iterator also visits what is added on the way.
  for (const { revision, revisedBy, supersededBy, supersedes } of found.values()) {
    for (const id of [revision?.source, revisedBy, supersededBy, ...supersedes]) {
      if (id !== undefined && !found.has(id)) found.set(id, findQueueTask(journal, id));
    }
  }
  return [...found.values()].sort((one, other) => one.number - other.number);
}
