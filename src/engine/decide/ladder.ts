import { digestOf } from "../../core/digest.ts";
import type { Failure, FailureKind, Repair } from "../../core/failure.ts";
import type { EngineEvent } from "../state/events.ts";
import type { RepairRound } from "../state/task-record.ts";

interface Ladder {
  failures: FailureKind[];
  rungs: Repair[];
  redoesOnFallback?: boolean;
  /** The task is not at fault, so the same repair may well work the next time. */
  repeats?: boolean;
}

/** Failed judgements: the work was looked at, and found wanting. */
const REFUSALS: FailureKind[] = [
  ...(["check-failed", "check-timeout", "hook-failed", "no-change", "weakened-check"] as const),
  ...(["review-refused", "guard-refused", "regression", "empty-report"] as const),
];

const LADDERS: Ladder[] = [
  { failures: ["agent-idle", "agent-timeout", "agent-crash"], rungs: ["resume", "redo-task"] },
  { failures: ["worker-lost"], rungs: ["redo-task", "redo-task", "redo-task"], repeats: true },
  { failures: ["conflict"], rungs: ["resolve-conflict", "redo-task"] },
  { failures: REFUSALS, rungs: ["revise", "revise", "redo-task"], redoesOnFallback: true },
];

// What differs between two runs of the same failure: durations, clock times, addresses and workspace paths.
const NOISE =
  /\d+(\.\d+)?\s?(ms|s|sec|seconds)\b|duration_ms:? [\d.]+|\d\d:\d\d:\d\d\S*|\b(0x)?[0-9a-f]{7,}\b|(agent|check)-\d+/g;

export function hasLadder({ kind }: Failure): boolean {
  return LADDERS.some(({ failures }) => failures.includes(kind));
}

export function isRefusal({ kind }: Failure): boolean {
  return REFUSALS.includes(kind);
}

/** Ends the task with what a revision needs. Its work stays on its record. */
export function endOnRefusal(task: string, failure: Failure): EngineEvent {
  const refusal = { failure, signature: signatureOf(failure) };
  const reason = `${failure.kind}: ${failure.message}`;
  return { type: "task.ended", task, state: "quarantined", reason, refusal };
}

export function signatureOf({ kind, message, detail = "" }: Failure): string {
  return digestOf([kind, `${message}\n${detail}`.replace(NOISE, "")]);
}

/** The next repair for a failure, or undefined when its ladder is used up and the task goes to quarantine. */
export function chooseRepair(
  failure: Failure,
  history: RepairRound[],
): { repair: Repair; onFallback: boolean } | undefined {
  const ladder = LADDERS.find(({ failures }) => failures.includes(failure.kind));
  if (ladder === undefined) return undefined;
  const climbed = roundsThatCount(failure, history).filter((round) =>
    ladder.failures.includes(round.failure),
  );
  const last = climbed.at(-1);
  if (last?.repair === "redo-task" && !ladder.repeats) return undefined;

  // A repair that ended in the very same failure is not worth repeating.
  const isStuck = !ladder.repeats && last?.signature === signatureOf(failure);
  const repair = ladder.rungs.slice(climbed.length).find((rung) => !isStuck || rung !== last?.repair);
  return repair && { repair, onFallback: repair === "redo-task" && ladder.redoesOnFallback === true };
}

/** What it took to get a task done does not count against the repair of its regressions. */
function roundsThatCount({ kind }: Failure, history: RepairRound[]): RepairRound[] {
  const reopening = history.findIndex(({ failure }) => failure === "regression");
  if (reopening !== -1) return history.slice(reopening);
  return kind === "regression" ? [] : history;
}
