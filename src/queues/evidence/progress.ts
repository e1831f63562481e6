import type { EngineEvent } from "../../engine/state/events.ts";

/** In the order that a tick goes through them. An amendment or a repair goes back to an earlier one. */
export const PHASES = [
  "planning",
  "preflight",
  "worker_start",
  "checkpoint",
  "verification",
  "acceptance",
  "final_judgement",
] as const;

export type Phase = (typeof PHASES)[number];

const PHASE_OF: Partial<Record<EngineEvent["type"], Phase>> = {
  "task.defined": "planning",
  "branch.synced": "preflight",
  "run.blocked": "preflight",
  "attempt.started": "worker_start",
  "attempt.checkpoint": "checkpoint",
  "attempt.ended": "checkpoint",
  "review.ended": "acceptance",
  "task.accepted": "acceptance",
  "task.verified": "acceptance",
  "task.submitted": "acceptance",
  "task.decided": "acceptance",
  "task.failed": "acceptance",
};

/** Undefined for an event that is no step of a task's progress. */
export function phaseOf(event: EngineEvent): Phase | undefined {
  if (event.type === "check.ran") return event.task === undefined ? undefined : "verification";
  return PHASE_OF[event.type];
}
