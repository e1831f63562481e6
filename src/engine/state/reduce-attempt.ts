import type { Failure, FailureKind } from "../../core/failure.ts";
import type { EventOf } from "./events.ts";
import { hasFailed, type TaskRecord } from "./task-record.ts";
import { amend, enter, type Update } from "./transitions.ts";

const TURNED_AWAY: FailureKind[] = ["rate-limited", "provider-unavailable", "auth", "setup-failed"];

const LOST_NEW_CONVERSATION: Failure = {
  kind: "agent-crash",
  message: "The agent lost a conversation that it had only just begun.",
};

export function startAttempt(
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

export function endAttempt(task: TaskRecord, event: EventOf<"attempt.ended">): Update {
  // A task that started over, or that git showed to be done, has no use for what the attempt left.
  if (task.state !== "running" && !hasFailed(task)) return { isAttemptOpen: false };

  const ended = keepResult(task, event);
  if (task.state !== "running") return ended;
  const isAmended = task.attempt?.contractVersion !== task.contractVersion;
  return { ...ended, ...(isAmended ? amend(ended) : goOn(ended, event)) };
}

function keepResult(task: TaskRecord, event: EventOf<"attempt.ended">): TaskRecord {
  const { end, conversation, provider, denials, usage } = event;
  const isTurnedAway = end.how === "failed" && TURNED_AWAY.includes(end.failure.kind);
  const isFree = isTurnedAway || end.how === "forgotten" || usage === undefined;
  const kept = conversation && { ...conversation, provider, slot: task.attempt?.slot ?? 0 };
  return {
    ...task,
    isAttemptOpen: false,
    attempts: Math.max(0, task.attempts - Number(isFree)),
    work: event.work ?? task.work,
    report: event.work === undefined ? task.report : event.report,
    // A secret is for one invocation.
    brief: usage === undefined ? task.brief : { ...task.brief, secret: undefined },
    conversation: end.how === "forgotten" ? undefined : (kept ?? task.conversation),
    seat: event.seat ?? task.seat,
    denials,
  };
}

function goOn({ attempt, brief }: TaskRecord, { end, usage }: EventOf<"attempt.ended">): Update {
  switch (end.how) {
    case "finished":
      return enter("verifying");
    case "failed":
      return enter("verifying", { failure: end.failure });
    case "forgotten":
      // Starting anew is free only once, or an agent that always says this would be invoked without end.
      return attempt?.resumesConversation
        ? enter("pending")
        : enter("verifying", { failure: LOST_NEW_CONVERSATION });
    case "stopped":
      return enter("pending", { brief: { ...brief, action: usage === undefined ? brief.action : "resume" } });
  }
}
