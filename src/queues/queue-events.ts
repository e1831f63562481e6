import type { StoredEvent } from "../journal/event.ts";
import type { Journal } from "../journal/journal.ts";
import {
  type Amendment,
  type FinalJudgement,
  type QueueTask,
  sourceOf,
  type TaskRequest,
} from "./queue-task.ts";

export type QueueEvent = { id: string } & (
  | { type: "queue.added"; number: number; request: TaskRequest }
  | { type: "queue.amended"; amendment: Amendment }
  /** A tick has taken the task. Written before its run starts. */
  | { type: "queue.started"; run: string; target: string }
  | { type: "queue.judged"; judgement: FinalJudgement }
  | { type: "queue.parked"; reason: string }
  | { type: "queue.requeued"; priority: number }
  | { type: "queue.revised"; by: string }
  | { type: "queue.superseded"; by: string }
);

type WithoutId<E> = E extends unknown ? Omit<E, "id"> : never;

export function recordFor(
  journal: Journal,
  task: Pick<QueueTask, "queue" | "id">,
  event: WithoutId<QueueEvent>,
): StoredEvent<QueueEvent>[] {
  return journal.append<QueueEvent>(sourceOf(task), [{ ...event, id: task.id }]);
}
