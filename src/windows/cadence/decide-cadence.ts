import type { Charter } from "../charter/charter.ts";
import type { Stretch } from "../liveness/liveness-store.ts";
import type { CadenceEvent, CadenceRecord, IntervalReceipt } from "./cadence-record.ts";

const PROMPTS = 2;

/** The interval under way. A receipt counts for it after `from` and until `lastChance`. */
interface Interval {
  number: number;
  from: number;
  dueAt: number;
  lastChance: number;
}

export function currentInterval(cadence: CadenceRecord): Interval {
  const { startedAt, settled, usedUntil, limits } = cadence;
  const dueAt = startedAt + (settled + 1) * limits.receiptEvery;
  return { number: settled + 1, from: usedUntil, dueAt, lastChance: dueAt + graceOf(cadence) };
}

function graceOf({ limits }: CadenceRecord): number {
  return Math.min(limits.grace, limits.receiptEvery / 4);
}

/** Pure: the next thing to record of the interval under way, given what was seen in it. */
export function decideInterval(cadence: CadenceRecord, seen: Stretch, now: number): CadenceEvent | undefined {
  const { number, dueAt, lastChance } = currentInterval(cadence);
  const settle = (outcome: IntervalReceipt["outcome"]): CadenceEvent => ({
    type: "cadence.settled",
    interval: { number, dueAt, outcome, receipt: seen.receipt?.sequence },
    usedUntil: Math.max(dueAt, seen.receipt?.at ?? 0),
  });
  if (seen.receipt !== undefined) return now >= dueAt ? settle("received") : undefined;
  if (seen.isExcused) return now >= dueAt ? settle("excused") : undefined;
  if (now > lastChance) return settle(seen.isObserved ? "missed" : "unobserved");

  // The first prompt is a grace period early, and the last is at the due time.
  const attempt = now >= dueAt ? PROMPTS : Number(now >= dueAt - graceOf(cadence));
  return attempt > cadence.prompts ? { type: "cadence.prompted", interval: number, attempt } : undefined;
}

/** A charter that has reports of its own gets no second set. */
export function hasReportDuty({ duties }: Charter): boolean {
  return duties.some(({ binding }) => binding.kind === "report");
}

/** After a gap, only the latest report is sent. */
export function findDueReport(
  { reportedUntil, limits }: CadenceRecord,
  now: number,
): { dueAt: number; skipped: number } | undefined {
  const due = Math.floor((now - reportedUntil) / limits.reportEvery);
  return due < 1 ? undefined : { dueAt: reportedUntil + due * limits.reportEvery, skipped: due - 1 };
}
