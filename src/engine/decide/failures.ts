import type { Failure } from "../../core/failure.ts";
import { count } from "../../core/text.ts";
import { formatIso } from "../../core/time.ts";
import type { EngineEvent } from "../state/events.ts";
import { hasFailed, type TaskRecord } from "../state/task-record.ts";
import { isSpent, tightestBudget } from "./budget.ts";
import { chooseRepair, endOnRefusal, hasLadder, isRefusal, signatureOf } from "./ladder.ts";
import { MOST_STRIKES, parkAfter } from "./providers.ts";
import { askAboutProvider, askAboutRun, askAboutTask, askForApproval, askForBudget } from "./questions.ts";
import type { Rule, Situation } from "./situation.ts";

/** The repair table: each failure gets a repair, a wait, a gate or quarantine. */
export const routeFailures: Rule = (situation) => {
  const { blocker } = situation.state.run;
  if (blocker !== undefined && !situation.state.run.isCanceled) return askAboutRun(situation, blocker);
  const task = situation.state.inState("verifying").find(({ failure }) => failure !== undefined);
  return task?.failure === undefined ? [] : route(situation, task, task.failure);
};

function route(situation: Situation, task: TaskRecord, failure: Failure): EngineEvent[] {
  if (situation.policy.endsOnRefusal && isRefusal(failure)) return [endOnRefusal(task.id, failure)];
  if (hasLadder(failure)) return [repairOrQuarantine(situation, task, failure)];
  if (failure.kind === "needs-approval") return askForApproval(situation, task);
  if (failure.kind === "auth") return askAboutProvider(situation, task, failure);
  if (failure.kind === "rate-limited" || failure.kind === "provider-unavailable")
    return park(situation, task, failure);

  const allowance = failure.kind === "budget" ? tightestBudget(situation, task) : undefined;
  if (allowance !== undefined && isSpent(allowance)) return askForBudget(situation, task, allowance);
  return askAboutTask(situation, task, failure);
}

function repairOrQuarantine({ state }: Situation, task: TaskRecord, failure: Failure): EngineEvent {
  const choice = state.spec(task.id).contract.manual ? undefined : chooseRepair(failure, task.rounds);
  if (choice === undefined) {
    const kind = task.isReopened ? "regression" : failure.kind;
    const reason = `${kind} after ${count(task.attempts, "attempt")}: ${failure.message}`;
    return { type: "task.ended", task: task.id, state: "quarantined", reason };
  }
  return {
    type: "task.repair",
    task: task.id,
    repair: choice.repair,
    failure: failure.kind,
    signature: signatureOf(failure),
    usesFallback: task.usesFallback || choice.onFallback,
  };
}

function park(situation: Situation, task: TaskRecord, failure: Failure): EngineEvent[] {
  const { provider = "", message } = failure;
  const { parkedUntil, strikes } = parkAfter(failure, situation.state.run.providers[provider], situation.now);
  if (strikes > MOST_STRIKES) {
    const reset: EngineEvent = { type: "provider.parked", provider, reason: message, until: 0, strikes: 0 };
    const fix = `It failed ${MOST_STRIKES} times in a row. Check the provider's status and your plan's limits.`;
    return [reset, ...askAboutProvider(situation, task, { ...failure, fix })];
  }
  const reason = `${provider} is parked until ${formatIso(parkedUntil)}: ${message}`;
  return [
    { type: "provider.parked", provider, reason: message, until: parkedUntil, strikes },
    { type: "task.waiting", task: task.id, reason },
  ];
}

/** Only dependents are skipped. */
export const skipDependents: Rule = ({ state }) =>
  state.agenda.doomed.map((id) => {
    const need = state.spec(id).needs.find((each) => hasFailed(state.task(each)));
    return {
      type: "task.ended",
      task: id,
      state: "skipped",
      reason: `It needs task ${need}, which did not make it.`,
    };
  });

export const cancelTasks: Rule = ({ state }) => {
  const tasks = state.run.isCanceled ? state.inState("running", "verifying", "waiting", "pending") : [];
  return tasks.map(({ id }) => ({
    type: "task.ended",
    task: id,
    state: "canceled",
    reason: "The run was canceled.",
  }));
};
