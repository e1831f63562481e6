import { runLockFile } from "../../config/places.ts";
import { readRun } from "../../engine/store/run-queries.ts";
import { isLocked } from "../../journal/lock.ts";
import type { Authority } from "../authority.ts";
import { isLive } from "../ledger/window.ts";
import { readWindowRecord } from "../store/window-queries.ts";
import type { LivenessRecord } from "./liveness-record.ts";

const SAMPLES_AT_LEAST = 20;
const SHORTEST_PAUSE_MS = 250;

type Home = Pick<Authority, "journal" | "places" | "now">;

/** A short window is sampled more often. */
function sampleEveryOf({ limits, sample, registeredAt }: LivenessRecord): number {
  const lengthMs = (sample?.ceilingAt ?? Number.POSITIVE_INFINITY) - registeredAt;
  return Math.min(limits.sampleEvery, Math.max(lengthMs / SAMPLES_AT_LEAST, SHORTEST_PAUSE_MS));
}

/** Whether the run or the window has changed in a way that the latest sample cannot have seen. Not for a frozen record. */
export function isOvertaken(
  { journal, places, now }: Home,
  { sample, run: id, window, recovery }: LivenessRecord,
): boolean {
  if (sample === undefined || now() >= (sample.ceilingAt ?? Number.POSITIVE_INFINITY)) return true;
  const run = readRun(journal, id);
  const { state = "idle", startedAt, shortenedAt, endedAt } = readWindowRecord(journal, window) ?? {};
  const hasStarted = startedAt !== undefined && sample.ceilingAt === undefined;
  const isRolledBack = sample.predicates.admission.holds && !isLive(state);
  if (hasStarted || isRolledBack || (shortenedAt ?? endedAt) !== undefined) return true;
  if ((run?.endedAt ?? run?.startedAt ?? 0) > sample.at) return true;
  if (
    run?.ending?.outcome === "waiting" &&
    sample.state === "resting" &&
    recovery?.afterAttempt !== run.attempt
  )
    return Object.values(run.gates).some(({ answer }) => answer !== undefined);
  return sample.predicates.executor.holds && !isLocked(runLockFile(places, id));
}

export function nextTickAt(home: Home, record: LivenessRecord): number {
  const { sample, registeredAt } = record;
  if (sample === undefined) return registeredAt;
  // The clock was put back. Waiting for it to catch up would leave the run unwatched.
  if (sample.at > home.now()) return 0;
  if (isOvertaken(home, record)) return sample.at + 1;
  return Math.min(sample.at + sampleEveryOf(record), sample.ceilingAt ?? Number.POSITIVE_INFINITY);
}
