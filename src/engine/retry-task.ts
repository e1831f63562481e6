import { InputError } from "../core/errors.ts";
import type { Journal } from "../journal/journal.ts";
import type { EngineEvent } from "./state/events.ts";
import { listDependents } from "./state/task-graph.ts";
import type { TaskRecord } from "./state/task-record.ts";
import { readTask } from "./store/run-queries.ts";
import { readDefinitions } from "./store/trail.ts";

/** A skipped task comes back with the one that it needs, and a replaced one never does. */
export function isRetriable({ state, isAttemptOpen }: TaskRecord): boolean {
  return (state === "quarantined" || state === "canceled") && !isAttemptOpen;
}

export function refuseUnlessRetriable(task: TaskRecord): void {
  if (isRetriable(task)) return;
  throw new InputError({
    message: `Task ${task.id} is ${task.isAttemptOpen ? "still at work" : task.state}, and only a quarantined or canceled task can be retried.`,
    fix: task.state === "skipped" ? "Retry the task that it needs." : "Run `pawl status` to see which are.",
  });
}

/** Gives a task of an unfinished run a fresh ladder, and with it those that were skipped for its sake. */
export function retryTask(journal: Journal, run: string, id: string): void {
  const dependents = listDependents(readDefinitions(journal, run).map(({ spec }) => spec));
  const revived = new Set([id]);
  // A set's iterator also visits what is added on the way.
  for (const each of revived) {
    for (const dependent of dependents.get(each) ?? [])
      if (readTask(journal, run, dependent)?.state === "skipped") revived.add(dependent);
  }
  journal.append<EngineEvent>(
    run,
    [...revived].map((task) => ({ type: "task.retried", task })),
  );
}
