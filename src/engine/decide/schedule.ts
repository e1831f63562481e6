import type { AgentChoice } from "../../agents/types.ts";
import { pathsOverlap } from "../../core/paths.ts";
import type { EngineEvent } from "../state/events.ts";
import type { Head } from "../state/run-record.ts";
import type { RunState } from "../state/run-state.ts";
import { type Attempt, isSettled, type TaskRecord } from "../state/task-record.ts";
import { isSpent, tightestBudget } from "./budget.ts";
import { remainingPaths } from "./priority.ts";
import { chooseAgent, providerGateKey, providerOf } from "./providers.ts";
import { askForBudget, askForManualWork } from "./questions.ts";
import { isStopping, type Rule, type Situation } from "./situation.ts";

/** Fills one free slot: repairs first, then the longest remaining path, then the plan's order. */
export const startNextTask: Rule = (situation) => {
  const { state, policy } = situation;
  const { head } = state.run;
  if (head === undefined || isStopping(situation)) return [];
  const tasks = state.active();
  const taken = new Set(
    tasks.filter(({ isAttemptOpen }) => isAttemptOpen).map(({ attempt }) => attempt?.slot),
  );
  if (taken.size >= policy.jobs) return [];

  const claimed = tasks.filter((task) => holdsFiles(state, task)).flatMap((task) => claimsOf(state, task));
  for (const task of listReady(situation, tasks)) {
    if (state.spec(task.id).contract.manual) return askForManualWork(situation, task);
    if (claimsOf(state, task).some((path) => claimed.some((other) => pathsOverlap(path, other)))) continue;
    const events = start(situation, task, head, taken);
    if (events.length > 0) return events;
  }
  return [];
};

export function listReady({ state }: Situation, tasks: TaskRecord[]): TaskRecord[] {
  const waveOf = ({ id }: TaskRecord): number => state.findSpec(id)?.wave ?? Number.NaN;
  let openWave = Number.POSITIVE_INFINITY;
  for (const task of tasks) if (!isSettled(task) && waveOf(task) < openWave) openWave = waveOf(task);

  const hasBegun = ({ invocations }: TaskRecord): number => Number(invocations > 0);
  const paths = remainingPaths(state);
  const pathOf = ({ id }: TaskRecord): number => paths.get(id) ?? 1;
  return tasks
    .filter((task) => task.state === "pending" && !task.isAttemptOpen)
    .filter((task) => !(waveOf(task) > openWave) && state.areNeedsMet(task.id))
    .sort((a, b) => hasBegun(b) - hasBegun(a) || pathOf(b) - pathOf(a) || a.position - b.position);
}

/** From its start until it is integrated. A task that itself waits for another holds nothing, or both could wait. */
function holdsFiles(state: RunState, task: TaskRecord): boolean {
  return (task.state === "running" || task.state === "verifying") && state.areNeedsMet(task.id);
}

function claimsOf(state: RunState, task: TaskRecord): string[] {
  return [...state.spec(task.id).contract.files, ...task.conflictPaths];
}

function start(
  situation: Situation,
  task: TaskRecord,
  head: Head,
  takenSlots: Set<number | undefined>,
): EngineEvent[] {
  const { run } = situation.state;
  const agent = chooseAgent(situation, task);
  if (agent === undefined || providerGateKey(providerOf(agent)) in run.gates) return [];
  const allowance = tightestBudget(situation, task);
  if (allowance !== undefined && isSpent(allowance)) return askForBudget(situation, task, allowance);
  const seat = chooseSeat(situation, task, agent, takenSlots);
  if (seat === undefined) return [];

  const { action } = task.brief;
  const keepsBase = task.work !== undefined && action !== "resolve-conflict";
  const number = task.invocations + 1;
  const attempt: Attempt = {
    id: `${run.attempt}.${number}`,
    number,
    action,
    agent,
    provider: providerOf(agent),
    ...seat,
    base: keepsBase && task.work ? task.work.base : head.tip,
    baseRed: keepsBase && task.attempt ? task.attempt.baseRed : head.red,
    contractVersion: task.contractVersion,
    budgetUsd: allowance?.leftUsd,
  };
  return [{ type: "attempt.started", task: task.id, attempt, batches: run.batches }];
}

/** A task goes back to its workspace when it can, as some agents resume a conversation nowhere else. */
function chooseSeat(
  { policy }: Situation,
  task: TaskRecord,
  agent: AgentChoice,
  takenSlots: Set<number | undefined>,
): Pick<Attempt, "slot" | "resumesConversation"> | undefined {
  const conversation = task.conversation?.provider === providerOf(agent) ? task.conversation : undefined;
  const home = conversation?.slot ?? task.attempt?.slot;
  if (home !== undefined && !takenSlots.has(home))
    return { slot: home, resumesConversation: conversation !== undefined };

  const isBound = conversation !== undefined && policy.folderBoundAgents.includes(agent.name);
  if (isBound && task.brief.action === "resume") return undefined;
  let slot = 1;
  while (takenSlots.has(slot)) slot++;
  return { slot, resumesConversation: conversation !== undefined && !isBound };
}
