import { adjudicate } from "./adjudicate.ts";
import { appendEntries, withChain } from "./audit-chain.ts";
import type { Entry, Row } from "./audit-entry.ts";
import type { GuardDecision, Mode, Plane } from "./enforcement.ts";
import { openChain, readStanding } from "./standing.ts";

/** The mode in force at `now`. `off` neither ticks nor blocks. It journals nothing. */
export function readMode(plane: Plane, now: number): Mode {
  return readStanding(plane, now).mode;
}

/**
 * Records the decision in the shadow audit, and says whether to stop the action. It may be called inside a
 * transaction, and at every tick: a repeat of the last row is not recorded. Whatever `blocks` says, a window with
 * an unproved duty must not end as closed clean.
 */
export function enforce(plane: Plane, decision: GuardDecision, now: number): { mode: Mode; blocks: boolean } {
  return withChain(plane, () => {
    const { mode, entries, isRecorded } = openChain(plane, now);
    const row = adjudicate(decision, now);
    if (mode !== "off" && isRecorded && !isRepeat(row, entries)) appendEntries(plane, [row], now);
    return { mode, blocks: mode === "enforced" && decision.wouldBlock };
  });
}

function isRepeat(row: Row, entries: Entry[]): boolean {
  const last = entries.findLast(
    (each) => each.kind === "row" && each.id === row.id && each.action === row.action,
  );
  if (last?.kind !== "row" || last.verdict !== row.verdict || last.wouldBlock !== row.wouldBlock)
    return false;
  // Graduation holds the census of a close against the ledger.
  return row.action !== "close" || row.wouldBlock || last.census === row.census;
}
