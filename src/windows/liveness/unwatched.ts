import type { LivenessRecord } from "./liveness-record.ts";

/** How much of the time since the latest sample it cannot speak for, as when the machine slept. */
function measureGap({ sample, limits }: LivenessRecord, now: number): number {
  return Math.max(0, now - (sample?.at ?? now) - limits.sampleEvery - limits.heartbeat);
}

export function isUnwatched(record: LivenessRecord, now: number): boolean {
  return measureGap(record, now) > 0;
}

/** Moves the record's clocks past that gap, since a run can neither work nor recover while its machine is off. */
export function skipUnwatched(record: LivenessRecord, now: number): LivenessRecord {
  const gap = measureGap(record, now);
  const skip = (time: number | undefined): number | undefined =>
    time === undefined ? undefined : Math.min(time + gap, now);
  const { progressAt, workingAt, healthySince, lapsedSince } = record;
  return {
    ...record,
    progressAt: skip(progressAt),
    workingAt: skip(workingAt),
    healthySince: skip(healthySince),
    lapsedSince: skip(lapsedSince),
  };
}
