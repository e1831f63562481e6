import type { Approval } from "../engine/state/task-record.ts";
import type { Amendment, FinalJudgement, Parking, QueueTask, TaskRequest } from "./queue-task.ts";

type Start = Required<Pick<QueueTask, "run" | "target" | "holds" | "flags" | "audience" | "needsApproval">>;

export type QueueEvent = { id: string } & (
  | { type: "queue.added"; number: number; request: TaskRequest }
  | { type: "queue.amended"; amendment: Amendment }
  /** A tick has taken the task. Written in the transaction that starts its run attempt. */
  | ({ type: "queue.started" } & Start)
  | { type: "queue.judged"; judgement: FinalJudgement }
  | { type: "queue.parked"; parking: Parking }
  | { type: "queue.canceled" }
  /** The operator's word on accepted work that no gate asked about. */
  | { type: "queue.decided"; approval: Approval }
  | { type: "queue.requeued"; priority: number }
  | { type: "queue.revised"; by: string }
  | { type: "queue.superseded"; by: string }
);
