import type { Failure } from "../../core/failure.ts";
import { shortCommit } from "../../core/names.ts";
import { formatUsd } from "../../core/usage.ts";
import type { Gate } from "../../gates/gate.ts";
import { nameGate } from "../../gates/name-gate.ts";
import { subjectOf } from "../state/approval.ts";
import type { EngineEvent } from "../state/events.ts";
import { BLOCKER_GATE } from "../state/reduce-run.ts";
import { type TaskRecord, workOf } from "../state/task-record.ts";
import type { Allowance } from "./budget.ts";
import { APPROVAL_OPTIONS, DONE, optionsFor, RETRY, SKIP, STOP } from "./gate-options.ts";
import { providerGateKey } from "./providers.ts";
import type { Situation } from "./situation.ts";

type Question = Omit<Gate, "id" | "operator">;

/** Opens the gate, unless its cause has one already. */
function ask({ state, policy }: Situation, question: Question): EngineEvent[] {
  const { id, gates, gatesOpened } = state.run;
  if (question.key in gates) return [];
  const gate = { ...question, id: nameGate(id, gatesOpened), operator: policy.operator };
  return [{ type: "gate.opened", gate }];
}

function waitFor(situation: Situation, task: TaskRecord, question: Question): EngineEvent[] {
  const waiting: EngineEvent = {
    type: "task.waiting",
    task: task.id,
    gate: question.key,
    reason: question.question,
  };
  return [...ask(situation, question), waiting];
}

function questionAbout({ kind, message, detail, fix }: Failure): Omit<Question, "key" | "options"> {
  return { kind, question: message, detail, fix };
}

export function askAboutTask(situation: Situation, task: TaskRecord, failure: Failure): EngineEvent[] {
  const options = optionsFor(failure);
  return waitFor(situation, task, {
    ...questionAbout(failure),
    key: `task:${task.id}`,
    task: task.id,
    options,
  });
}

export function askForApproval(situation: Situation, task: TaskRecord): EngineEvent[] {
  const { base, commit, tree } = workOf(task);
  const whereToLook = [`Its changes: git diff ${base} ${commit}`];
  if (task.report !== undefined) whereToLook.push(`Its report: ${task.report.file}`);
  const standing = task.isUnverified ? "has no check" : "passed its checks";
  return waitFor(situation, task, {
    key: `task:${task.id}`,
    kind: "needs-approval",
    task: task.id,
    question: `Task ${task.id} ${standing}, and needs your approval of tree ${shortCommit(tree)}: ${task.title}`,
    detail: whereToLook.join("\n"),
    options: APPROVAL_OPTIONS,
    subject: subjectOf(task),
  });
}

export function askAboutProvider(situation: Situation, task: TaskRecord, failure: Failure): EngineEvent[] {
  const key = providerGateKey(failure.provider ?? "");
  return waitFor(situation, task, { ...questionAbout(failure), key, options: [RETRY, STOP] });
}

export function askAboutRun(situation: Situation, failure: Failure): EngineEvent[] {
  return ask(situation, { ...questionAbout(failure), key: BLOCKER_GATE, options: [RETRY, STOP] });
}

export function askForManualWork(situation: Situation, task: TaskRecord): EngineEvent[] {
  return waitFor(situation, task, {
    key: `task:${task.id}`,
    kind: "manual",
    task: task.id,
    question: `Task ${task.id} is for a person: ${task.title}`,
    detail: situation.state.spec(task.id).contract.goal,
    options: [DONE, SKIP],
  });
}

export function askForBudget(situation: Situation, task: TaskRecord, allowance: Allowance): EngineEvent[] {
  const { key, scope, limitUsd, spentUsd } = allowance;
  const isOwn = scope === "task";
  const events = waitFor(situation, task, {
    key,
    kind: "budget",
    task: isOwn ? task.id : undefined,
    question: `${isOwn ? `Task ${task.id}` : `The ${scope}`} has spent ${formatUsd(spentUsd)}; its budget is ${formatUsd(limitUsd)}.`,
    options: [{ name: "continue", effect: `Allow ${formatUsd(limitUsd)} more.` }, isOwn ? SKIP : STOP],
  });
  if (key in situation.state.run.gates) return events;
  return [...events, { type: "budget.offered", key, ceilingUsd: spentUsd + limitUsd }];
}
