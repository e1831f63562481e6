import type { EngineEvent } from "../state/events.ts";
import { BLOCKER_GATE } from "../state/reduce-run.ts";
import type { PendingGate } from "../state/run-record.ts";
import type { TaskRecord } from "../state/task-record.ts";
import { DAY_BUDGET_PREFIX } from "./budget.ts";
import { followAnswer, followDecision } from "./follow-answer.ts";
import { chooseAgent, isParked } from "./providers.ts";
import type { Rule, Situation } from "./situation.ts";

export const actOnAnswers: Rule = (situation) => {
  const answered = Object.values(situation.state.run.gates).find(({ answer }) => answer !== undefined);
  if (answered === undefined) return [];
  return [...consequencesOf(situation, answered), { type: "gate.closed", id: answered.gate.id }];
};

function consequencesOf({ state }: Situation, { gate, answer, ceilingUsd }: PendingGate): EngineEvent[] {
  if (answer?.choice === "stop") return [{ type: "run.canceled" }];
  // An answer counts only for the task as it stood when it was asked.
  const task = state.tasks.get(gate.task ?? "");
  if (gate.task !== undefined && task?.waitingOn?.gate !== gate.key) return [];
  if (answer?.choice === "continue" && ceilingUsd !== undefined) {
    return [{ type: "budget.raised", key: gate.key, ceilingUsd }];
  }
  if (task === undefined || answer === undefined) return [];
  return gate.subject === undefined ? followAnswer(task, answer) : followDecision(task, gate.subject, answer);
}

/** A question stands only while its cause does. */
export const withdrawStaleGates: Rule = ({ state, today }) => {
  const isStale = ({ gate }: PendingGate): boolean => {
    if (state.run.isCanceled) return true;
    if (gate.key === BLOCKER_GATE) return false;
    if (gate.key.startsWith(DAY_BUDGET_PREFIX) && !gate.key.endsWith(today.date)) return true;
    const waiting = gate.task === undefined ? state.inState("waiting") : [state.tasks.get(gate.task)];
    return !waiting.some((task) => task?.waitingOn?.gate === gate.key);
  };
  const stale = Object.values(state.run.gates).filter(isStale);
  return stale.map(({ gate }) => ({ type: "gate.closed", id: gate.id }));
};

export const releaseWaitingTasks: Rule = (situation) => {
  const free = situation.state.inState("waiting").filter((task) => !mustWait(situation, task));
  return free.map(({ id }) => ({ type: "task.released", task: id }));
};

function mustWait(situation: Situation, task: TaskRecord): boolean {
  const { gate, failure } = task.waitingOn ?? {};
  if (gate !== undefined) return gate in situation.state.run.gates;
  // A review has no fallback: it waits for the reviewer's own provider.
  if (failure?.rejudge) return isParked(situation, failure.provider ?? "");
  return chooseAgent(situation, task) === undefined;
}
