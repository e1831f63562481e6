import { describeCheck } from "../../core/contract.ts";
import { formatDuration } from "../../core/duration.ts";
import { shortCommit } from "../../core/names.ts";
import { count, listSome } from "../../core/text.ts";
import { formatIso } from "../../core/time.ts";
import type { Usage } from "../../core/usage.ts";
import { formatUsd } from "../../core/usage.ts";
import type { EngineEvent, EventOf } from "../../engine/state/events.ts";
import { answerCommand, describeAnswer } from "../../gates/gate.ts";

type Describers = { [Type in EngineEvent["type"]]: (event: EventOf<Type>) => string };

const DESCRIBERS: Describers = {
  "run.start": ({ attempt, resumes }) => `run attempt ${attempt} ${resumes ? "resumes" : "starts"}`,
  "run.warned": ({ message }) => `warning: ${message}`,
  "run.blocked": ({ failure }) => `${failure.kind}: ${failure.message}`,
  "run.canceled": () => "the run is being canceled",
  "run.done": ({ attempt, outcome, summary }) => `run attempt ${attempt} ended ${outcome}: ${summary}`,
  "provider.parked": ({ provider, until, reason }) =>
    `${provider} is parked until ${formatIso(until)}: ${reason}`,
  "budget.offered": ({ key, ceilingUsd }) => `${key} may be raised to ${formatUsd(ceilingUsd)}`,
  "budget.raised": ({ key, ceilingUsd }) => `${key} was raised to ${formatUsd(ceilingUsd)}`,
  "check.ran": describeEvidence,
  "task.defined": ({ contractVersion, spec, isFresh }) =>
    `contract ${contractVersion}${isFresh ? "" : ", carried over"}: ${spec.contract.title}`,
  "task.removed": () => "no longer part of the run",
  "task.retried": () => "the operator gave it a fresh ladder",
  "attempt.started": ({ attempt }) =>
    `attempt ${attempt.number} (${attempt.action}) on ${attempt.agent.name}, from ${shortCommit(attempt.base)}`,
  "attempt.ended": describeAttemptEnd,
  "attempt.checkpoint": ({ number, text }) => `checkpoint ${number}, in the agent's words: ${text}`,
  "review.ended": ({ review }) =>
    `review (${review.question}): ${review.verdict ?? "no verdict"}; ${describeUsage(review.usage)}. ${review.reason}`,
  "task.accepted": ({ tree }) => `accepted on tree ${shortCommit(tree)}`,
  "task.verified": ({ reason }) => `verified: ${reason}`,
  "task.submitted": () => "passed, and needs approval",
  "task.decided": ({ approval }) =>
    `the operator's word on tree ${shortCommit(approval.subject.tree)}: ${describeAnswer(approval)}`,
  "task.confirmed": ({ classes, isAllowed }) =>
    `the operator ${isAllowed ? "allowed" : "forbade"}: ${classes.join(", ")}`,
  "task.failed": ({ failure }) => `${failure.kind}: ${failure.message}`,
  "task.reopened": ({ failure }) => `${failure.kind}: ${failure.message}`,
  "task.repair": ({ repair, failure }) => `repair: ${repair}, for ${failure}`,
  "task.waiting": ({ reason }) => `waiting: ${reason}`,
  "task.released": () => "no longer waiting",
  "task.ended": ({ state, reason }) => `${state}: ${reason}`,
  "branch.synced": describeSync,
  "target.moved": () => "someone else moved the target or the run's branch; checking again",
  "contract.withdrawn": () => "a commit made for the old contract no longer counts",
  "batch.started": ({ tasks, to }) => `testing ${nameTasks(tasks)} merged, at ${shortCommit(to)}`,
  "batch.refused": ({ tasks }) => `${nameTasks(tasks)} fail together; bisecting`,
  "batch.integrated": ({ commits, red }) =>
    `integrated ${nameTasks(commits.map(({ task }) => task))}${describeRed(red)}`,
  "advance.started": ({ to }) => `moving the target to ${shortCommit(to)}`,
  "advance.blocked": ({ obstacle }) => `landing waits: ${obstacle.reason}`,
  "advance.done": ({ tasks, to }) => `landed ${nameTasks(tasks)}; the target is at ${shortCommit(to)}`,
  "final.checked": ({ tip, red }) => `every task's checks pass on ${shortCommit(tip)}${describeRed(red)}`,
  "gate.opened": ({ gate }) =>
    `gate ${gate.id} (${gate.kind}): ${[gate.question, gate.fix].filter(Boolean).join(" ")} Answer: ${answerCommand(gate)}`,
  "gate.answered": ({ id, answer }) => `gate ${id} answered: ${describeAnswer(answer)}`,
  "gate.closed": ({ id }) => `gate ${id} closed`,
};

/** One plain line for an event. Progress and audits both show these. */
export function describeEvent(event: EngineEvent): string {
  const line = describeWithinTask(event);
  return "task" in event && event.task !== undefined ? `task ${event.task}: ${line}` : line;
}

/** The same, where it is plain which task is meant. */
export function describeWithinTask(event: EngineEvent): string {
  return (DESCRIBERS[event.type] as (each: EngineEvent) => string)(event);
}

export function describeUsage({ costUsd, inputTokens, outputTokens }: Usage): string {
  const tokens =
    inputTokens === undefined ? "" : `, ${inputTokens} tokens in, ${outputTokens ?? "unknown"} out`;
  return `cost ${costUsd === undefined ? "unknown" : formatUsd(costUsd)}${tokens}`;
}

function nameTasks(ids: string[]): string {
  return ids.length === 0 ? "no new task" : `${ids.length === 1 ? "task" : "tasks"} ${listSome(ids, 12)}`;
}

function describeRed(red: string[]): string {
  return red.length === 0 ? "" : `; red: ${listSome(red)}`;
}

function describeEvidence({ evidence, purpose }: EventOf<"check.ran">): string {
  const { check, verdict, tree, exitCode, durationMs } = evidence;
  const facts = [purpose, ...(exitCode ? [`exit ${exitCode}`] : []), formatDuration(durationMs)];
  return `\`${describeCheck(check)}\` ${verdict} on tree ${shortCommit(tree)} (${facts.join(", ")})`;
}

function describeAttemptEnd({
  end,
  usage,
  seat,
  checkpoint,
  warnings = [],
}: EventOf<"attempt.ended">): string {
  const outcomes = {
    finished: "the agent finished",
    stopped: "the agent was stopped",
    forgotten: "the agent has lost its conversation",
  };
  const outcome = end.how === "failed" ? `${end.failure.kind}: ${end.failure.message}` : outcomes[end.how];
  return [
    outcome,
    seat && `[on ${seat.worker}]`,
    usage && `(${describeUsage(usage)})`,
    checkpoint && `Its note: ${checkpoint}`,
    ...warnings.map((warning) => `Warning: ${warning}`),
  ]
    .filter(Boolean)
    .join(" ");
}

function describeSync({ head, placements }: EventOf<"branch.synced">): string {
  const found = placements.filter(({ is }) => is === "landed" || is === "integrated").length;
  const state =
    head.red.length === 0
      ? "no check is red"
      : `already red: ${listSome(head.red)}. Nothing lands until that passes`;
  return `base ${shortCommit(head.tip)}${found > 0 ? `, with ${count(found, "task")} done` : ""}; ${state}`;
}
