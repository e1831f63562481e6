import type { TaskSpec } from "../../core/contract.ts";
import type { EngineEvent, EventOf } from "../state/events.ts";
import { startRun } from "../state/reduce-run.ts";
import {
  isUnfinished,
  type PendingGate,
  type ProviderState,
  type RunFacts,
  type RunRecord,
} from "../state/run-record.ts";
import { RunState, type SavedRun } from "../state/run-state.ts";
import { hasFailed, isDone, isSettled, type TaskRecord } from "../state/task-record.ts";
import { endCrashed } from "./account.ts";

interface Beginning {
  facts: RunFacts;
  /** Absent when the run is taken up only to be canceled. */
  specs?: TaskSpec[];
  /** What the journal holds of this run, if it has run before. */
  saved: SavedRun | undefined;
  providers: Record<string, ProviderState>;
  /** The fingerprint of the credential that may answer gates. */
  operator: string;
  now: number;
}

// These ask for a person's word. Every other gate names a fault, which a deliberate new start tries again.
const STANDING_GATES = ["needs-input", "needs-secret", "needs-approval", "needs-confirmation", "manual"];

/** Starts a run attempt: says what carries over from the last one, and what starts afresh. */
export function begin(beginning: Beginning): { state: RunState; events: EngineEvent[] } {
  const { facts, saved, providers, now } = beginning;
  const resumes = saved !== undefined && isUnfinished(saved.run);
  const hasCrashed = resumes && saved.run.ending === undefined;
  const attempt = (saved?.run.attempt ?? 0) + 1;
  const start: EventOf<"run.start"> = { type: "run.start", attempt, resumes, facts, providers };

  const isKept = ({ gate, answer }: PendingGate): boolean =>
    resumes &&
    (answer !== undefined ||
      (gate.operator === beginning.operator && (hasCrashed || STANDING_GATES.includes(gate.kind))));
  const withdrawn = Object.values(saved?.run.gates ?? {}).filter((gate) => !isKept(gate));

  const events: EngineEvent[] = [
    ...(hasCrashed
      ? [{ type: "run.done", attempt: attempt - 1, ...endCrashed(saved.run, saved.tasks) } as const]
      : []),
    start,
    ...withdrawn.map(({ gate }): EngineEvent => ({ type: "gate.closed", id: gate.id })),
    ...defineTasks(beginning),
  ];
  const state = new RunState(saved ?? { run: startRun(undefined, start, now), tasks: [] });
  for (const event of events) state.apply(event, now);
  return { state, events };
}

function defineTasks({ specs, saved, facts }: Beginning): EngineEvent[] {
  if (specs === undefined) return [{ type: "run.canceled" }];
  const earlierTasks = new Map(saved?.tasks.map((task) => [task.id, task]));
  const digests = new Set(specs.map(({ digest }) => digest));
  const events: EngineEvent[] = [];

  for (const [position, spec] of specs.entries()) {
    const earlier = earlierTasks.get(spec.id);
    earlierTasks.delete(spec.id);
    const isChanged = earlier !== undefined && earlier.digest !== spec.digest;
    if (isChanged && earlier.commit !== undefined && !digests.has(earlier.digest)) {
      const message = `Task ${spec.id} changed since its commit was made. That commit stays, and the task runs again.`;
      events.push({ type: "run.warned", message });
    }
    const isFresh =
      saved === undefined || earlier === undefined || !carriesOver(saved.run, earlier, isChanged, digests);
    // A check that came after the task was judged has not run on its work.
    const staysUnverified = !isFresh && !isChanged && earlier.state === "verified" && earlier.isUnverified;
    events.push({
      type: "task.defined",
      task: spec.id,
      spec,
      position,
      contractVersion: Math.max((earlier?.contractVersion ?? 1) + Number(isChanged), spec.version ?? 1),
      isUnverified: staysUnverified || facts.checks.length + spec.contract.checks.length === 0,
      isFresh,
    });
  }
  for (const { id, isAttemptOpen } of earlierTasks.values()) {
    const reason = "It is no longer in the plan.";
    events.push(
      isAttemptOpen
        ? { type: "task.ended", task: id, state: "superseded", reason }
        : { type: "task.removed", task: id },
    );
  }
  return events;
}

function carriesOver(run: RunRecord, task: TaskRecord, isChanged: boolean, digests: Set<string>): boolean {
  const resumes = isUnfinished(run);
  // New text under the same id amends the task, unless the old text only moved to another number.
  if (isChanged) return resumes && !isSettled(task) && !task.isReopened && !digests.has(task.digest);
  // What another process did to the task holds, even if the run had ended by then.
  if (task.isReplaced || (task.state === "pending" && task.brief.isAmended)) return true;
  // Git has the last word on these, when the run's branch is synced.
  if (isDone(task)) return true;
  if (!hasFailed(task)) return resumes;
  // A run that ended waiting had done all that it could, so its quarantined tasks get a fresh ladder.
  if (task.state === "quarantined") return resumes && run.ending?.outcome !== "waiting";
  // A cancel is the operator's word, and holds to the run's end. A skip is worked out again, from today's plan.
  return resumes && task.state === "canceled";
}
