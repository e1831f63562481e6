import type { Placement, Whereabouts } from "../state/events.ts";
import type { RunState } from "../state/run-state.ts";
import { hasFailed, type TaskRecord, type Work } from "../state/task-record.ts";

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
    // A task that has left the plan is only being stopped.
    const found = state.findSpec(task.id) && place(task, sighting, isStart);
    const isKnown = found && "commit" in found && found.is === task.state && found.commit === task.commit;
    if (found === undefined || isKnown) return [];
    return { task: task.id, contractVersion: task.contractVersion, ...found };
  });
}

function place(task: TaskRecord, sighting: Sighting, isStart: boolean): Whereabouts | undefined {
  const unlanded = sighting.unlanded.get(task.digest) ?? [];
  if (sighting.hasDiverged && unlanded.length > 0) return placeStranded(task, unlanded, isStart);

  const commit = unlanded.at(-1)?.commit ?? sighting.onTarget.get(task.digest);
  if (commit === undefined)
    return countsOnCommit(task) ? giveUp(isStart, "Someone removed its commit from the target.") : undefined;

  // A reopened task is not done by the commit that it had before.
  const isRepaired = task.queued !== undefined && commit !== task.commit;
  if (task.isReopened && !isRepaired) return undefined;
  return { is: unlanded.length > 0 ? "integrated" : "landed", commit };
}

function placeStranded(
  task: TaskRecord,
  commits: (Work & { order: number })[],
  isStart: boolean,
): Whereabouts | undefined {
  const [first] = commits;
  const isUntouched = task.state === "pending" && task.invocations === 0 && task.work === undefined;
  if (!countsOnCommit(task) && !isUntouched) return undefined;
  if (first !== undefined && commits.length === 1 && !task.isReopened) {
    const { order, ...work } = first;
    return { is: "queued", work, order };
  }
  // A commit and its repair cannot go through the queue as one.
  return giveUp(
    isStart,
    `The target moved while its regression was being repaired. Its work is on ${first?.ref}.`,
  );
}

/** It is done by a commit, or is repairing a regression on top of one. */
function countsOnCommit(task: TaskRecord): boolean {
  return task.commit !== undefined && !hasFailed(task);
}

/** Only a new start does a task again: during a run, that would be a tug of war with whoever moves the target. */
function giveUp(isStart: boolean, reason: string): Whereabouts {
  return isStart ? { is: "undone" } : { is: "lost", reason };
}
