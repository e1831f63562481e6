import type { Head } from "../state/run-record.ts";
import type { RunState } from "../state/run-state.ts";
import type { TaskRecord } from "../state/task-record.ts";

/** The accepted tasks to test together next, in the order in which they were accepted. */
export function nextBatch(state: RunState, head: Head): string[] {
  const tasks = state.inState("running", "verifying");
  // A task that is resolving a conflict goes first, or others could make it conflict again and again.
  const contested = new Set(tasks.filter(isResolving).flatMap(({ conflictPaths }) => conflictPaths));
  const queue = tasks
    .filter(({ queued }) => queued !== undefined && !queued.paths.some((path) => contested.has(path)))
    .filter(({ id }) => state.areNeedsMet(id))
    .sort((a, b) => (a.queued?.order ?? 0) - (b.queued?.order ?? 0) || a.position - b.position)
    .map(({ id }) => id);

  const suspects = queue.filter((id) => state.run.suspects.includes(id));
  if (suspects.length > 0) return suspects.slice(0, Math.ceil(suspects.length / 2));

  // While a check may be red, it cannot show who broke it; so each task goes alone.
  if (head.red.length > 0) return queue.slice(0, 1);
  const firstToLeaveRed = queue.findIndex((id) => state.spec(id).contract.leavesRed);
  return firstToLeaveRed === -1 ? queue : queue.slice(0, Math.max(1, firstToLeaveRed));
}

function isResolving(task: TaskRecord): boolean {
  return task.state === "running" || (task.state === "verifying" && task.queued === undefined);
}

/** The tasks that were integrated since the batch's first attempt began. Their checks must still pass. */
export function tasksToRecheck(state: RunState, batch: string[]): string[] {
  const since = Math.min(...batch.map((id) => state.task(id).startedAfterBatch ?? 0));
  const unseen: string[] = [];
  for (let number = since + 1; number <= state.run.batches; number++) {
    for (const { id, isReopened } of state.integratedIn(number)) {
      if (!isReopened && !batch.includes(id)) unseen.push(id);
    }
  }
  return unseen;
}

/** Which of the repository's checks may stay red for this task, given those that were red before it. */
export function toleratedRed(state: RunState, id: string, redBefore: string[]): string[] {
  if (state.task(id).isReopened) return state.run.inheritedRed;
  return state.spec(id).contract.leavesRed ? state.run.checks : redBefore;
}
