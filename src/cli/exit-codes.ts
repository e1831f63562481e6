export const EXIT = { done: 0, notDone: 1, badInput: 2, waiting: 3 } as const;

export function exitCodeOf(isDone: boolean): number {
  return isDone ? EXIT.done : EXIT.notDone;
}

export function exitCodeOfRun({ outcome }: { outcome: string }): number {
  return outcome === "waiting" ? EXIT.waiting : exitCodeOf(outcome === "success");
}

export function exitCodeOfTick({
  outcome,
  task,
}: {
  outcome: string;
  task?: { state: string; pullRequest?: PullOutcome };
}): number {
  if (task?.state === "done" && task.pullRequest !== undefined) return exitCodeOfPull(task.pullRequest);
  return task?.state === "waiting" ? EXIT.waiting : exitCodeOf(outcome === "idle" || task?.state === "done");
}

type PullOutcome = { state: string; number?: number };

/** One that is open and well is what was asked for, merged or not. */
export function exitCodeOfPull({ state, number }: PullOutcome): number {
  if (state === "waiting") return EXIT.waiting;
  return exitCodeOf(
    ["ready", "merged", "empty"].includes(state) || (state === "checking" && number !== undefined),
  );
}
