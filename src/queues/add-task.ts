import { oneLine } from "../core/text.ts";
import type { Journal } from "../journal/journal.ts";
import type { Origin } from "../outbox/notice.ts";
import type { QueueTask, TaskRequest } from "./queue-task.ts";
import { recordFor } from "./record-for.ts";
import { nextTaskNumber, readQueueTaskOfMessage } from "./store/queue-queries.ts";

const LONGEST_TITLE = 72;

export type NewTask = Pick<TaskRequest, "queue" | "message"> & Partial<TaskRequest>;

export interface Receipt {
  task: QueueTask;
  /** The message had been seen before, and nothing was written. */
  isRepeat: boolean;
}

/** Adds the task that a message asks for, unless that message has been seen before. It starts nothing. */
export function addTask(journal: Journal, request: NewTask): Receipt {
  return oncePerMessage(journal, request.origin, () => appendTask(journal, request));
}

export function oncePerMessage(journal: Journal, origin: Origin | undefined, act: () => QueueTask): Receipt {
  return journal.transaction(() => {
    const known = origin && readQueueTaskOfMessage(journal, origin);
    return known ? { task: known, isRepeat: true } : { task: act(), isRepeat: false };
  });
}

/** For a task that only inherits its origin, such as a revision or a project's item. */
export function appendTask(journal: Journal, asked: NewTask): QueueTask {
  const request: TaskRequest = {
    ...asked,
    title: oneLine(asked.title ?? asked.message, LONGEST_TITLE),
    priority: asked.priority ?? 0,
    product: asked.product ?? "change",
    checks: asked.checks ?? [],
    files: asked.files ?? [],
    criteria: asked.criteria ?? [],
    supersedes: asked.supersedes ?? [],
  };
  return journal.transaction(() => {
    const number = nextTaskNumber(journal);
    const id = `q${number}`;
    return recordFor(journal, { queue: request.queue, id }, { type: "queue.added", number, request });
  });
}
