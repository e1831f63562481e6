import { lacksApproval } from "./approval.ts";
import { type EngineEvent, type EventOf, noteFlaky, type Placement, usageIn } from "./events.ts";
import { endAttempt, startAttempt } from "./reduce-attempt.ts";
import { confirm, release, submit } from "./reduce-wait.ts";
import { addSpend, NO_SPEND } from "./spend.ts";
import { isSettled, type TaskRecord } from "./task-record.ts";
import { amend, enter, inherit, retry, startOver, type Update } from "./transitions.ts";

/** Undefined means that the task is no longer part of the run. */
export function reduceTask(
  task: TaskRecord | undefined,
  event: EngineEvent,
  at: number,
): TaskRecord | undefined {
  if (event.type === "task.defined") return define(task, event);
  if (task === undefined || event.type === "task.removed") return undefined;

  const next = { ...task, ...updateFor(task, event, at) };
  const usage = usageIn(event);
  if (usage !== undefined) {
    next.spend = addSpend(task.spend, usage);
    next.spentUsd += usage.costUsd ?? 0;
  }
  if (isSettled(next)) next.endedAt ??= task.endedAt ?? at;
  return next;
}

function updateFor(task: TaskRecord, event: EngineEvent, at: number): Update {
  switch (event.type) {
    case "attempt.started":
      return startAttempt(task, event, at);
    case "attempt.ended":
      return endAttempt(task, event);
    case "attempt.checkpoint":
      return { checkpoint: { number: event.number, text: event.text } };
    case "review.ended":
      return event.attemptId === task.attempt?.id ? { reviews: [...task.reviews, event.review] } : {};
    case "task.accepted":
      if (!isCurrent(task, event)) return {};
      return lacksApproval(task) ? submit() : { queued: { order: at, paths: event.paths } };
    case "task.submitted":
      return isCurrent(task, event) ? { ...submit(), ...noteUnread(event) } : {};
    case "task.decided":
      return { approval: event.approval };
    case "task.confirmed":
      return confirm(task, event);
    case "task.verified":
      return verify(task, event);
    case "task.failed":
      return isCurrent(task, event) ? enter("verifying", { failure: event.failure }) : {};
    case "task.reopened":
      return enter("verifying", {
        failure: event.failure,
        isReopened: true,
        work: undefined,
        conversation: undefined,
      });
    case "task.retried":
      return retry(task);
    case "task.repair":
      return beginRepair(task, event);
    case "task.waiting":
      return enter("waiting", {
        reason: event.reason,
        waitingOn: { gate: event.gate, failure: task.failure },
      });
    case "task.released":
      return release(task, event);
    case "task.ended":
      return end(task, event);
    case "check.ran":
      return noteFlaky(task, event);
    case "batch.started":
      return { batchedVersion: task.contractVersion };
    case "batch.integrated":
      return integrate(task, event);
    case "advance.done":
      return task.state === "integrated" ? { state: "landed" } : {};
    case "branch.synced":
      return place(
        task,
        event.placements.find((each) => each.task === task.id),
      );
    default:
      return {};
  }
}

/** No judgement passes on an old version of the contract, or on a task that has moved on. */
function isCurrent(task: TaskRecord, { contractVersion }: { contractVersion: number }): boolean {
  return task.state === "verifying" && task.contractVersion === contractVersion;
}

function define(earlier: TaskRecord | undefined, event: EventOf<"task.defined">): TaskRecord {
  const { spec, position, contractVersion, isUnverified } = event;
  const identity = {
    id: spec.id,
    position,
    title: spec.contract.title,
    digest: spec.digest,
    contractVersion,
    isUnverified,
    // For a person's own task, their "done" is the approval.
    needsApproval: spec.contract.manual ? undefined : spec.contract.needsApproval,
  };
  if (earlier === undefined || event.isFresh)
    return {
      ...identity,
      ...startOver(earlier),
      ...inherit(spec.startsFrom),
      spend: earlier?.spend ?? NO_SPEND,
    };

  const task = { ...earlier, ...identity };
  // A running attempt learns of the amendment when it ends.
  if (contractVersion === earlier.contractVersion || task.state === "running") return task;
  return { ...task, ...amend(task) };
}

/** The first ending stands, except that a task may be replaced, or leave the plan, in any state. */
function end(task: TaskRecord, { state, reason, refusal, isReplaced }: EventOf<"task.ended">): Update {
  if (isReplaced)
    return enter(state, { reason, isReplaced, commit: undefined, integratedInBatch: undefined });
  const isLeaving = state === "superseded" && task.isAttemptOpen;
  return isSettled(task) && !isLeaving ? {} : enter(state, { reason, refusal });
}

function verify(task: TaskRecord, event: EventOf<"task.verified">): Update {
  if (isSettled(task) || task.contractVersion !== event.contractVersion) return {};
  if (!event.isExempt && lacksApproval(task)) return submit();
  // A reopened task whose checks pass again is done by the commit that it already has.
  if (task.isReopened && task.commit !== undefined) return enter("integrated", { isReopened: false });
  return enter("verified", { reason: event.reason, isReopened: false, ...noteUnread(event) });
}

function noteUnread({ isUnread }: { isUnread?: true }): Update {
  return isUnread ? { isUnverified: true } : {};
}

function beginRepair(
  task: TaskRecord,
  { repair, failure, signature, usesFallback }: EventOf<"task.repair">,
): Update {
  const cleanSlate =
    repair === "redo-task" ? { work: undefined, report: undefined, conversation: undefined } : {};
  return enter("pending", {
    rounds: [...task.rounds, { repair, failure, signature }],
    brief: { action: repair, failure: task.failure, answer: task.brief.answer },
    usesFallback,
    conflictPaths: [...new Set([...task.conflictPaths, ...(task.failure?.paths ?? [])])],
    ...cleanSlate,
  });
}

/** A cancel comes too late once the commit is on the run's branch. An amendment or a replacement never does. */
function integrate(task: TaskRecord, { commits, batch }: EventOf<"batch.integrated">): Update {
  if (task.isReplaced || task.batchedVersion !== task.contractVersion) return {};
  const commit = commits.find((each) => each.task === task.id)?.commit;
  return enter("integrated", { commit, integratedInBatch: batch, conflictPaths: [], isReopened: false });
}

function place(task: TaskRecord, placement: Placement | undefined): Update {
  if (task.isReplaced || placement?.contractVersion !== task.contractVersion) return {};
  switch (placement.is) {
    case "landed":
    case "integrated":
      return enter(placement.is, { commit: placement.commit, isReopened: false });
    case "queued": {
      const queued = { order: placement.order, paths: [] };
      return enter("verifying", {
        work: placement.work,
        queued,
        commit: undefined,
        integratedInBatch: undefined,
      });
    }
    case "undone":
      return enter("pending", {
        ...startOver(task),
        work: undefined,
        conversation: undefined,
        commit: undefined,
      });
    case "lost":
      return enter("quarantined", { reason: placement.reason, commit: undefined });
  }
}
