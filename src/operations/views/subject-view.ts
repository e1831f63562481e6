import * as z from "zod";
import { STEERING_ACTIONS } from "../../app/steering/list-actions.ts";
import type { RunRecord } from "../../engine/state/run-record.ts";
import type { Journal } from "../../journal/journal.ts";
import { readCodeTask } from "../../queues/code/code-task.ts";
import { nextStepOf } from "../../queues/code/readiness.ts";
import { readQueueTaskOfRun } from "../../queues/store/queue-queries.ts";
import type { RunView } from "./run-view.ts";

/** Something that has a page of its own. */
export const subjectView = z.object({
  kind: z.enum(["run", "task", "gate", "queue", "project", "loop", "window"]),
  id: z.string(),
  /** For a task. */
  run: z.string().optional(),
});

export type SubjectView = z.output<typeof subjectView>;

/** What `retry`, `amend` and `cancel` would accept now. */
export const actionsView = z.array(z.enum(STEERING_ACTIONS));

/** What a person calls a run: its plan, or the one task of a queue that it does. */
export function titleOfRun(journal: Journal, run: RunRecord): string {
  return readQueueTaskOfRun(journal, run.id)?.title ?? run.source;
}

/** The engine's advice is for a plan, such as to run the same command again. A queue has its own. */
export function nextOfRun(
  journal: Journal,
  run: Pick<RunView, "id" | "next" | "pullRequest">,
): string | undefined {
  const queued = readQueueTaskOfRun(journal, run.id);
  if (queued === undefined || run.pullRequest !== undefined) return run.next;
  return run.next && nextStepOf(readCodeTask(journal, queued));
}
