import type { LivenessRecord } from "../liveness/liveness-record.ts";
import type { Stretch } from "../liveness/liveness-store.ts";
import type { CadenceEvent, CadenceRecord, IntervalReceipt } from "./cadence-record.ts";

const PROMPTS = 2;

/** The interval under way. A receipt counts for it after `from` and until `lastChance`. */
export interface Interval {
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

export function sendsReports({ hasReportDuty, destinations }: LivenessRecord): boolean {
  return !hasReportDuty && destinations.length > 0;
}

/** After a gap, only the latest report is sent. */
export function findDueReport(
  { reportedUntil, limits }: CadenceRecord,
  now: number,
): { dueAt: number; skipped: number } | undefined {
  const due = Math.floor((now - reportedUntil) / limits.reportEvery);
  return due < 1 ? undefined : { dueAt: reportedUntil + due * limits.reportEvery, skipped: due - 1 };
}
