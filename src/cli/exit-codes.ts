export const EXIT = { done: 0, notDone: 1, badInput: 2, waiting: 3 } as const;

export function exitCodeOf(isDone: boolean): number {
  return isDone ? EXIT.done : EXIT.notDone;
}

export function exitCodeOfRun({ outcome }: { outcome: string }): number {
  return outcome === "waiting" ? EXIT.waiting : exitCodeOf(outcome === "success");
}

export function exitCodeOfTick({ outcome, task }: { outcome: string; task?: { state: string } }): number {
  return task?.state === "waiting" ? EXIT.waiting : exitCodeOf(outcome === "idle" || task?.state === "done");
}
