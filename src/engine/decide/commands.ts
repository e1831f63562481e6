import { BLOCKER_GATE } from "../state/reduce-run.ts";
import { awaitsJudgement, type TaskRecord } from "../state/task-record.ts";
import { nextBatch } from "./merge-queue.ts";
import { isStopping, type Situation } from "./situation.ts";

/**
 * Work with side effects. Each is safe to perform again after a crash, and ends in events.
 * No two commands with one key are under way at once.
 */
export type Command = { key: string } & (
  | { do: "attempt"; task: string }
  | { do: "judge"; task: string }
  | { do: "sync" }
  | { do: "integrate"; tasks: string[] }
  | { do: "advance"; isLastTry: boolean }
  | { do: "check-final" }
);

export const BRANCH = "branch";
export const TARGET = "target";

const TASK_PREFIX = "task:";

export function taskKey(id: string): string {
  return `${TASK_PREFIX}${id}`;
}

/** The commands that the state calls for and that are not under way yet. */
export function nextCommands(situation: Situation): Command[] {
  const { state, busy } = situation;
  // Also when stopping: an open attempt has an agent to end and work to save.
  const commands = state
    .withOpenAttempt()
    .map(({ id }): Command => ({ do: "attempt", key: taskKey(id), task: id }));
  if (!isStopping(situation)) commands.push(...judgingCommands(situation), ...landingCommands(situation));
  return commands.filter(({ key }) => !busy.has(key));
}

function judgingCommands({ state }: Situation): Command[] {
  const due = state.run.head === undefined ? [] : state.inState("verifying").filter(awaitsJudgement);
  return due.map(({ id }) => ({ do: "judge", key: taskKey(id), task: id }));
}

function landingCommands(situation: Situation): Command[] {
  const { state, busy } = situation;
  const { head, hasTargetMoved, gates, finalTip } = state.run;
  if (BLOCKER_GATE in gates) return [];
  if (head === undefined || hasTargetMoved) return busy.has(TARGET) ? [] : [{ do: "sync", key: BRANCH }];
  if (busy.has(BRANCH)) return [];

  const tasks = nextBatch(state, head);
  // A move under way names the tasks that it lands, and must not be taken to hold a repair that came after it.
  if (busy.has(TARGET) && tasks.some((id) => state.task(id).isReopened)) return [];
  if (tasks.length > 0) return [{ do: "integrate", key: BRANCH, tasks }];
  const isAllDone = state.areAllDone() && state.withOpenAttempt().length === 0;
  return isAllDone && finalTip !== head.tip ? [{ do: "check-final", key: BRANCH }] : [];
}

/** The keys of the commands under way whose result is no longer wanted. */
export function commandsToAbort(situation: Situation): string[] {
  const { state, busy } = situation;
  if (isStopping(situation)) return [...busy];
  return [...busy].filter((key) => {
    if (!key.startsWith(TASK_PREFIX)) return false;
    const task = state.tasks.get(key.slice(TASK_PREFIX.length));
    return task === undefined || !isWanted(task);
  });
}

function isWanted(task: TaskRecord): boolean {
  if (task.state !== "running") return awaitsJudgement(task);
  return task.attempt?.contractVersion === task.contractVersion;
}
