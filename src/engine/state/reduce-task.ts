import type { FailureKind } from "../../core/failure.ts";
import { type EngineEvent, type EventOf, noteFlaky, type Placement, usageIn } from "./events.ts";
import { addSpend, NO_SPEND } from "./spend.ts";
import { type Brief, isSettled, type TaskRecord, type TaskState } from "./task-record.ts";

type Update = Partial<TaskRecord>;

const TURNED_AWAY: FailureKind[] = ["rate-limited", "provider-unavailable", "auth", "setup-failed"];

// What a task lets go of whenever it changes state.
const LEAVING: Update = {
  reason: undefined,
  failure: undefined,
  waitingOn: undefined,
  queued: undefined,
  endedAt: undefined,
};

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
    case "review.ended":
      return event.attemptId === task.attempt?.id ? { reviews: [...task.reviews, event.review] } : {};
    case "task.accepted":
      return isCurrent(task, event) ? { queued: { order: at, paths: event.paths } } : {};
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
    case "task.repair":
      return beginRepair(task, event);
    case "task.waiting":
      return enter("waiting", {
        reason: event.reason,
        waitingOn: { gate: event.gate, failure: task.failure },
      });
    case "task.released":
      return release(task, event.answer);
    case "task.ended":
      return isSettled(task) ? {} : enter(event.state, { reason: event.reason });
    case "check.ran":
      return noteFlaky(task, event);
    case "batch.integrated": {
      const commit = event.commits.find((each) => each.task === task.id)?.commit;
      return enter("integrated", {
        commit,
        integratedInBatch: event.batch,
        conflictPaths: [],
        isReopened: false,
      });
    }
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

function enter(state: TaskState, update: Update = {}): Update {
  return { ...LEAVING, state, ...update };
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
  };
  if (earlier === undefined || event.isFresh)
    return { ...identity, ...freshLadder(), spend: earlier?.spend ?? NO_SPEND };

  const task = { ...earlier, ...identity };
  // An open attempt learns of the amendment when it ends.
  if (contractVersion === earlier.contractVersion || task.isAttemptOpen) return task;
  return { ...task, ...amend(task) };
}

function freshLadder(): Omit<
  TaskRecord,
  "id" | "position" | "title" | "digest" | "contractVersion" | "isUnverified" | "spend"
> {
  return {
    state: "pending",
    invocations: 0,
    attempts: 0,
    rounds: [],
    brief: { action: "start" },
    usesFallback: false,
    isAttemptOpen: false,
    denials: [],
    reviews: [],
    conflictPaths: [],
    isReopened: false,
    flakyChecks: [],
    spentUsd: 0,
  };
}

function amend(task: TaskRecord): Update {
  const brief: Brief = task.work === undefined ? { action: "start" } : { action: "revise", isAmended: true };
  return enter("pending", { brief });
}

function startAttempt(
  task: TaskRecord,
  { attempt, batches }: EventOf<"attempt.started">,
  at: number,
): Update {
  return enter("running", {
    attempt,
    isAttemptOpen: true,
    reviews: [],
    invocations: attempt.number,
    attempts: task.attempts + 1,
    startedAfterBatch: task.startedAfterBatch ?? batches,
    startedAt: task.startedAt ?? at,
  });
}

function endAttempt(task: TaskRecord, event: EventOf<"attempt.ended">): Update {
  const { end, conversation, provider, denials } = event;
  const isFree = end.how === "forgotten" || (end.how === "failed" && TURNED_AWAY.includes(end.failure.kind));
  const kept = conversation && { ...conversation, provider, slot: task.attempt?.slot ?? 0 };
  const ended: TaskRecord = {
    ...task,
    isAttemptOpen: false,
    attempts: task.attempts - (isFree || event.usage === undefined ? 1 : 0),
    work: event.work ?? task.work,
    conversation: end.how === "forgotten" ? undefined : (kept ?? task.conversation),
    denials,
  };
  if (task.state !== "running") return ended;
  if (task.attempt?.contractVersion !== task.contractVersion) return { ...ended, ...amend(ended) };

  switch (end.how) {
    case "finished":
      return { ...ended, ...enter("verifying") };
    case "failed":
      return { ...ended, ...enter("verifying", { failure: end.failure }) };
    case "forgotten":
      return { ...ended, ...enter("pending") };
    case "stopped": {
      const action = event.usage === undefined ? task.brief.action : "resume";
      return { ...ended, ...enter("pending", { brief: { ...task.brief, action } }) };
    }
  }
}

function verify(task: TaskRecord, event: EventOf<"task.verified">): Update {
  if (isSettled(task) || task.contractVersion !== event.contractVersion) return {};
  // A reopened task whose checks pass again is done by the commit that it already has.
  if (task.isReopened && task.commit !== undefined) return enter("integrated", { isReopened: false });
  return enter("verified", { reason: event.reason, isReopened: false });
}

function beginRepair(
  task: TaskRecord,
  { repair, failure, signature, usesFallback }: EventOf<"task.repair">,
): Update {
  const cleanSlate = repair === "redo-task" ? { work: undefined, conversation: undefined } : {};
  return enter("pending", {
    rounds: [...task.rounds, { repair, failure, signature }],
    brief: { action: repair, failure: task.failure, answer: task.brief.answer },
    usesFallback,
    conflictPaths: [...new Set([...task.conflictPaths, ...(task.failure?.paths ?? [])])],
    ...cleanSlate,
  });
}

function release(task: TaskRecord, answer: string | undefined): Update {
  const failure = task.waitingOn?.failure;
  if (failure?.rejudge) return enter("verifying");
  if (failure?.kind === "needs-input")
    return enter("pending", { brief: { action: "resume", failure, answer } });
  if (failure?.kind === "permission") return enter("pending", { brief: { action: "revise", failure } });
  return enter("pending");
}

function place(task: TaskRecord, placement: Placement | undefined): Update {
  switch (placement?.is) {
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
        ...freshLadder(),
        work: undefined,
        conversation: undefined,
        commit: undefined,
      });
    case "lost":
      return enter("quarantined", { reason: placement.reason, commit: undefined });
    default:
      return task;
  }
}
