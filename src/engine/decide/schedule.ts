import type { AgentChoice } from "../../agents/types.ts";
import { pathsOverlap } from "../../core/paths.ts";
import type { EngineEvent } from "../state/events.ts";
import type { Head } from "../state/run-record.ts";
import type { RunState } from "../state/run-state.ts";
import type { Attempt, TaskRecord } from "../state/task-record.ts";
import { isSpent, tightestBudget } from "./budget.ts";
import { taskKey } from "./commands.ts";
import { chooseAgent, providerGateKey, providerOf } from "./providers.ts";
import { askForBudget, askForManualWork } from "./questions.ts";
import { isStopping, type Rule, type Situation } from "./situation.ts";

/** Fills one free slot, with the first task on the agenda that nothing holds back. */
export const startNextTask: Rule = (situation) => {
  const { state, policy, busy } = situation;
  const { head } = state.run;
  if (head === undefined || isStopping(situation)) return [];
  const taken = new Set(state.withOpenAttempt().map(({ attempt }) => attempt?.slot));
  if (taken.size >= policy.jobs || state.agenda.ready.length === 0) return [];

  const claimed = listClaimedPaths(state);
  const isClaimed = (path: string): boolean => claimed.some((other) => pathsOverlap(path, other));
  for (const task of state.agenda.ready) {
    if (state.spec(task.id).contract.manual) return askForManualWork(situation, task);
    // A task that was amended while it was being judged is busy until that judgement has been stopped.
    if (claimsOf(state, task).some(isClaimed) || busy.has(taskKey(task.id))) continue;
    const events = start(situation, task, head, taken);
    if (events.length > 0) return events;
  }
  return [];
};

/** From a task's start until it is integrated. One that itself waits for another holds nothing, or both could wait. */
function listClaimedPaths(state: RunState): string[] {
  const holders = state.inState("running", "verifying").filter(({ id }) => state.areNeedsMet(id));
  return holders.flatMap((task) => claimsOf(state, task));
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
  // Work taken over from another task moves to today's tip, where its cause may have been mended.
  const isInherited = task.work?.ref === situation.state.spec(task.id).startsFrom?.work?.ref;
  const keepsBase = task.work !== undefined && action !== "resolve-conflict" && !isInherited;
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
