import { formatDuration, SECOND } from "../../core/duration.ts";
import type { LivenessRecord, Predicates, Sample } from "./liveness-record.ts";
import type { Observation, Posture, RunObservation } from "./observation.ts";

const LONGEST_LEAD_MS = 5 * SECOND;

type Predicate = Predicates["work"];

export function judgePredicates(record: LivenessRecord, observation: Observation, now: number): Predicates {
  const { standing, run, obstacle } = observation;
  return {
    executor: { holds: run.posture.is === "running", detail: describePosture(run.posture) },
    heartbeat: judgeHeartbeat(record, run, now),
    delivery: { holds: obstacle === undefined, detail: obstacle ?? "A sink can be reached." },
    work: judgeWork(record, run, now),
    admission: {
      holds: standing.is === "admitted" && now < (standing.ceilingAt ?? 0),
      detail: standing.detail,
    },
  };
}

export function isResting({ is }: Posture): boolean {
  return is === "succeeded" || is === "gated" || is === "answered";
}

export function findExcuse(record: LivenessRecord, run: RunObservation, now: number): Sample["excuse"] {
  if (isResting(run.posture)) return "waiting";
  if (run.posture.is !== "running") return undefined;
  if (run.waitsFor !== undefined) return "waiting";
  // An attempt that follows progress gets its whole time limit. One that follows none does not.
  const latestStart = findProgress(record, run, now) + record.limits.workEvery;
  return run.attemptAt !== undefined && run.attemptAt <= latestStart ? "working" : undefined;
}

/** A start counts, so that a run does not answer for the hours in which it was stopped or not yet admitted. */
function findProgress(
  { progressAt }: LivenessRecord,
  { startedAt = 0 }: RunObservation,
  now: number,
): number {
  return Math.max(progressAt ?? now, startedAt);
}

function describePosture(posture: Posture): string {
  switch (posture.is) {
    case "absent":
      return "No runner has started the run.";
    case "running":
      return `Process ${posture.pid} holds the run's lock.`;
    case "dead":
      return posture.detail;
    case "gated":
      return "The run waits for a gate's answer.";
    case "answered":
      return "A gate was answered, and the run is to go on.";
    case "succeeded":
      return "The run has succeeded.";
    case "ended":
      return `The run has ended as ${posture.outcome}. ${posture.summary}`;
  }
}

function judgeHeartbeat({ limits }: LivenessRecord, { heartbeatAt }: RunObservation, now: number): Predicate {
  if (heartbeatAt === undefined) return { holds: false, detail: "There has been no heartbeat." };
  const age = now - heartbeatAt;
  if (age < -LONGEST_LEAD_MS)
    return { holds: false, detail: `The heartbeat is ${formatDuration(-age)} in the future.` };
  return { holds: age <= limits.heartbeat, detail: `The latest heartbeat is ${formatDuration(age)} old.` };
}

function judgeWork(record: LivenessRecord, run: RunObservation, now: number): Predicate {
  const excuse = findExcuse(record, run, now);
  if (excuse === "working") return { holds: true, detail: "An agent is at work, within its time limit." };
  if (excuse === "waiting") {
    return { holds: true, detail: run.waitsFor ? `The run waits for ${run.waitsFor}.` : "No work is due." };
  }
  const age = now - Math.max(findProgress(record, run, now), record.workingAt ?? 0);
  return {
    holds: age <= record.limits.workEvery,
    detail: `The latest progress is ${formatDuration(age)} old.`,
  };
}
