import { formatDuration } from "../../core/duration.ts";
import { findExcuse, isResting, judgePredicates } from "./judge-predicates.ts";
import {
  isHealthy,
  type LivenessRecord,
  PREDICATES,
  type Predicates,
  type Recovery,
  type Sample,
  stateOf,
} from "./liveness-record.ts";
import type { Observation, RunObservation } from "./observation.ts";
import { isUnwatched, skipUnwatched } from "./unwatched.ts";

const OUTSIDE_THE_RUN: (keyof Predicates)[] = ["delivery", "admission"];

interface Decision {
  sample: Omit<Sample, "number" | "hash">;
  /** A new intent, or the end of the latest one. */
  recovery?: Recovery;
  replenishes: boolean;
}

type Verdict = Pick<Sample, "state" | "reason"> & { isLapse?: boolean; recovery?: Recovery };

interface Case extends Observation {
  record: LivenessRecord;
  predicates: Predicates;
  now: number;
}

/** Pure: what one tick makes of what it saw. */
export function decideLiveness(stored: LivenessRecord, observation: Observation, now: number): Decision {
  const record = skipUnwatched(stored, now);
  const { ceilingAt } = observation.standing;
  const predicates = judgePredicates(record, observation, now);
  const subject: Case = { ...observation, record, predicates, now };
  const { state, reason, isLapse = false, recovery } = judgeEnd(subject) ?? judgeHealth(subject);

  const healthyMs = isHealthy(state) ? now - (record.healthySince ?? now) : 0;
  return {
    sample: {
      state,
      reason,
      predicates,
      excuse: findExcuse(record, observation.run, now),
      isLapse,
      ceilingAt,
    },
    recovery: recovery ?? concludeRecovery(record, observation.run),
    replenishes: record.isRecoverySpent && healthyMs >= record.limits.replenishAfter,
  };
}

function judgeEnd({ record, standing, run, predicates, now }: Case): Verdict | undefined {
  const isAtCeiling = now >= (standing.ceilingAt ?? Number.POSITIVE_INFINITY);
  if (!isAtCeiling && standing.is !== "closed") return undefined;
  const end = isAtCeiling ? "The window reached its ceiling." : standing.detail;
  const { posture } = run;
  // The window's end may have stopped the run by now, so a recent sample speaks for that.
  const isStopped = posture.is === "ended" && ["interrupted", "canceled"].includes(posture.outcome);
  const isBeating = posture.is === "running" && predicates.heartbeat.holds;
  const wasWell =
    isHealthy(stateOf(record)) &&
    (isBeating || isResting(posture) || (isStopped && !isUnwatched(record, now)));
  if (wasWell || posture.is === "succeeded") return { state: "closed", reason: end };
  const { detail } = posture.is === "running" ? predicates.heartbeat : predicates.executor;
  const trouble = stateOf(record) === "at-risk" ? record.sample?.reason : detail;
  return { state: "failed", reason: `${end} ${trouble}` };
}

function judgeHealth(subject: Case): Verdict {
  const { record, standing, run, predicates, now } = subject;
  const { posture } = run;
  if (standing.is === "waiting") return { state: "preparing", reason: standing.detail };
  // No start of the run mends these.
  if (standing.is === "suspended") return { state: "at-risk", reason: predicates.admission.detail };
  if (posture.is === "ended") return { state: "at-risk", reason: predicates.executor.detail };

  const isStarting = posture.is === "absent" && now - (standing.startedAt ?? now) <= record.limits.heartbeat;
  if (isStarting) return { state: "preparing", reason: predicates.executor.detail };
  if (posture.is === "absent" || posture.is === "dead" || posture.is === "answered")
    return judgeAbsence(subject);

  const relevant = isResting(posture) ? OUTSIDE_THE_RUN : PREDICATES;
  const failing = relevant.filter((name) => !predicates[name].holds);
  if (failing.length === 0)
    return { state: isResting(posture) ? "resting" : "active", reason: predicates.executor.detail };

  const reason = failing.map((name) => predicates[name].detail).join(" ");
  // A runner that is alive is left running, and only its own faults have a time limit.
  return failing.every((name) => OUTSIDE_THE_RUN.includes(name))
    ? { state: "at-risk", reason }
    : judgeLapse(subject, reason);
}

/** The run has work to do, and no runner. */
function judgeAbsence(subject: Case): Verdict {
  const { record, run, predicates, now } = subject;
  const { detail } = predicates.executor;
  const latest = record.recovery;
  if (latest?.afterAttempt === run.attempt) {
    if (latest.state === "refused")
      return { state: "stalled", reason: `${detail} It could not be started again: ${latest.fault}` };
    const isResuming = latest.kind === "resume" && now - latest.at <= record.limits.heartbeat;
    if (isResuming) return { state: "resting", reason: detail };
    return judgeLapse(subject, `${detail} It is being started again.`);
  }

  const intent = { task: run.nextTask, afterAttempt: run.attempt, at: now, state: "intended" } as const;
  if (run.posture.is === "answered")
    return { state: "resting", reason: detail, recovery: { ...intent, kind: "resume" } };
  if (record.isRecoverySpent) return { state: "stalled", reason: `${detail} Its one recovery is spent.` };
  const reason = `${detail} Pawl is starting it again.`;
  return { state: "at-risk", reason, isLapse: true, recovery: { ...intent, kind: "restart" } };
}

function judgeLapse({ record: { lapsedSince, limits }, now }: Case, reason: string): Verdict {
  return now - (lapsedSince ?? now) > limits.recoveryLimit
    ? { state: "failed", reason: `${reason} It did not recover in ${formatDuration(limits.recoveryLimit)}.` }
    : { state: "at-risk", reason, isLapse: true };
}

function concludeRecovery(
  { recovery }: LivenessRecord,
  { attempt, posture }: RunObservation,
): Recovery | undefined {
  if (recovery === undefined || recovery.state === "recovered") return undefined;
  return attempt > recovery.afterAttempt && posture.is !== "dead"
    ? { ...recovery, state: "recovered" }
    : undefined;
}
