import { BLOCKER_GATE } from "../state/reduce-run.ts";
import { awaitsJudgement, isDone } from "../state/task-record.ts";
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

const BRANCH = "branch";
export const TARGET = "target";

const taskKey = (id: string): string => `task:${id}`;

/** The commands that the state calls for and that are not under way yet. */
export function nextCommands(situation: Situation): Command[] {
  const { state, busy } = situation;
  const stopping = isStopping(situation);
  const commands: Command[] = [];
  for (const task of state.active()) {
    // Also when stopping: an open attempt has an agent to end and work to save.
    if (task.isAttemptOpen) commands.push({ do: "attempt", key: taskKey(task.id), task: task.id });
    else if (awaitsJudgement(task) && !stopping && state.run.head !== undefined) {
      commands.push({ do: "judge", key: taskKey(task.id), task: task.id });
    }
  }
  if (!stopping) commands.push(...landingCommands(situation));
  return commands.filter(({ key }) => !busy.has(key));
}

function landingCommands(situation: Situation): Command[] {
  const { state, busy } = situation;
  const { head, hasTargetMoved, gates, finalTip } = state.run;
  if (BLOCKER_GATE in gates) return [];
  if (head === undefined || hasTargetMoved) return busy.has(TARGET) ? [] : [{ do: "sync", key: BRANCH }];

  const commands: Command[] = [];
  const tasks = busy.has(BRANCH) ? [] : nextBatch(state, head);
  if (tasks.length > 0) commands.push({ do: "integrate", key: BRANCH, tasks });
  else if (finalTip !== head.tip && state.active().every(isDone))
    commands.push({ do: "check-final", key: BRANCH });
  return commands;
}

/** The keys of the commands under way whose result is no longer wanted. */
export function commandsToAbort(situation: Situation): string[] {
  const { state, busy } = situation;
  if (isStopping(situation)) return [...busy];
  const unwanted = state
    .active()
    .filter((task) => busy.has(taskKey(task.id)) && task.state !== "running" && !awaitsJudgement(task));
  return unwanted.map(({ id }) => taskKey(id));
}
