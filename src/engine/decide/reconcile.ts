import type { Placement } from "../state/events.ts";
import type { RunState } from "../state/run-state.ts";
import type { TaskRecord, Work } from "../state/task-record.ts";

/** What git shows of the run's commits. Both maps are keyed by a contract's digest. */
export interface Sighting {
  onTarget: Map<string, string>;
  /** On the run's branch and not on the target, oldest first. */
  unlanded: Map<string, (Work & { order: number })[]>;
  /** Whether the target has commits that the run's branch lacks. */
  hasDiverged: boolean;
}

/** Git, not the journal, says which tasks are done. Returns where the two differ. */
export function reconcile(state: RunState, sighting: Sighting): Placement[] {
  const isStart = state.run.head === undefined;
  return [...state.tasks.values()].flatMap((task) => {
    const placement = place(task, sighting, isStart);
    const isKnown =
      placement && "commit" in placement && placement.is === task.state && placement.commit === task.commit;
    return placement === undefined || isKnown ? [] : placement;
  });
}

function place(task: TaskRecord, sighting: Sighting, isStart: boolean): Placement | undefined {
  const { id, digest } = task;
  const unlanded = sighting.unlanded.get(digest) ?? [];
  const landed = sighting.onTarget.get(digest);
  const hasCommit = task.state === "integrated" || task.state === "landed";

  if (sighting.hasDiverged && unlanded.length > 0) return placeStranded(task, unlanded, isStart);
  const commit = unlanded.at(-1)?.commit ?? landed;
  if (commit !== undefined) {
    // A reopened task is not done by the commit that it had before.
    const isRepaired = task.queued !== undefined && commit !== task.commit;
    if (task.isAttemptOpen || (task.isReopened && !isRepaired)) return undefined;
    return { task: id, is: unlanded.length > 0 ? "integrated" : "landed", commit };
  }
  if (!hasCommit) return undefined;
  return isStart
    ? { task: id, is: "undone" }
    : { task: id, is: "lost", reason: "Someone removed its commit from the target." };
}

function placeStranded(
  task: TaskRecord,
  commits: (Work & { order: number })[],
  isStart: boolean,
): Placement | undefined {
  const [first] = commits;
  const hasCommit = task.state === "integrated" || task.state === "landed";
  const isUntouched = task.state === "pending" && task.invocations === 0 && task.work === undefined;
  if (!hasCommit && !isUntouched && !task.isReopened) return undefined;
  if (first !== undefined && commits.length === 1 && !task.isReopened) {
    const { order, ...work } = first;
    return { task: task.id, is: "queued", work, order };
  }
  // A commit and its repair cannot go through the queue as one.
  if (isStart && !task.isAttemptOpen) return { task: task.id, is: "undone" };
  return {
    task: task.id,
    is: "lost",
    reason: `The target moved while its regression was being repaired. Its work is on ${first?.ref}.`,
  };
}
