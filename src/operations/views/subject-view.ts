import * as z from "zod";
import { STEERING_ACTIONS } from "../../app/steering/list-actions.ts";
import type { RunRecord } from "../../engine/state/run-record.ts";
import type { Journal } from "../../journal/journal.ts";
import { readQueueTaskOfRun } from "../../queues/store/queue-queries.ts";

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
