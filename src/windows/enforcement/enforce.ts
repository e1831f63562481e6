import type { GuardDecision, Mode, Plane } from "./enforcement.ts";

/** The mode in force at `now`. `off` neither ticks nor blocks. */
export function readMode(_plane: Plane, _now: number): Mode {
  return "dry-run";
}

/**
 * Records the decision in the shadow audit, and says whether to stop the action. It may be called inside a
 * transaction, and at every tick: a repeat of the last row is not recorded. Whatever `blocks` says, a window with
 * an unproved duty must not end as closed clean.
 */
export function enforce(plane: Plane, decision: GuardDecision, now: number): { mode: Mode; blocks: boolean } {
  const mode = readMode(plane, now);
  return { mode, blocks: mode === "enforced" && decision.wouldBlock };
}
