import type { Failure } from "../../core/failure.ts";
import { count, listSome } from "../../core/text.ts";
import { formatIso } from "../../core/time.ts";
import { hasLadder } from "../../engine/decide/ladder.ts";
import type { Listener } from "../../engine/run-log.ts";
import type { EngineEvent } from "../../engine/state/events.ts";
import type { StoredEvent } from "../../journal/event.ts";
import type { Journal } from "../../journal/journal.ts";
import { noticeOfGate } from "../../outbox/gate-notices.ts";
import type { Audience, Notice } from "../../outbox/notice.ts";
import { queueNotices } from "../../outbox/queue-notices.ts";

type News = Pick<Notice, "kind" | "text">;

interface Topic {
  scope: string;
  /** What the reader knows the work as, such as a plan's path. */
  subject: string;
}

/** For the engine's `onWrite`: queues what `noticeOf` makes of each event, in that event's transaction. */
export function announce(
  journal: Journal,
  audience: Audience,
  noticeOf: (stored: StoredEvent<EngineEvent>) => Notice | undefined,
): Listener {
  return (stored) => {
    const notice = noticeOf(stored);
    if (notice !== undefined) queueNotices(journal, audience, [notice], stored.at);
  };
}

/** What a person who is not watching should hear of an event, if anything. */
export function noticeOfRunEvent(
  { scope, subject }: Topic,
  { seq, at, event }: StoredEvent<EngineEvent>,
): Notice | undefined {
  if (event.type === "gate.opened") return noticeOfGate(scope, subject, event.gate);
  const news = newsOf(event);
  if (news === undefined) return undefined;
  // The time keeps the key apart from another repository's at a receiver that both send to.
  return { key: `event:${seq}:${at}`, scope, kind: news.kind, text: `${subject}: ${news.text}` };
}

function newsOf(event: EngineEvent): News | undefined {
  switch (event.type) {
    case "run.start":
      return { kind: "status", text: `${event.resumes ? "resumed" : "started"}, on ${event.facts.target}.` };
    case "attempt.started":
      return {
        kind: "progress",
        text: `task ${event.task} is on attempt ${event.attempt.number} (${event.attempt.action}).`,
      };
    case "advance.done":
      if (event.tasks.length === 0) return undefined;
      return {
        kind: "progress",
        text: `${count(event.tasks.length, "task")} landed: ${listSome(event.tasks)}.`,
      };
    case "provider.parked":
      return {
        kind: "status",
        text: `${event.provider} is parked until ${formatIso(event.until)}: ${event.reason}`,
      };
    case "attempt.ended":
      return event.end.how === "failed" ? newsOfFailure(event.task, event.end.failure) : undefined;
    case "task.failed":
    case "task.reopened":
      return newsOfFailure(event.task, event.failure);
    case "task.ended":
      // The ending counts the tasks that were skipped or canceled, which may be hundreds.
      if (event.state !== "quarantined") return undefined;
      return { kind: "failure", text: `task ${event.task} is quarantined: ${event.reason}` };
    case "run.done":
      return {
        kind: "ending",
        text: [`${event.outcome}. ${event.summary}`, event.next].filter(Boolean).join("\n"),
      };
    default:
      return undefined;
  }
}

/** A failure with no repair opens a gate or parks a provider, which has a notice of its own. */
function newsOfFailure(task: string, failure: Failure): News | undefined {
  if (!hasLadder(failure)) return undefined;
  return { kind: "failure", text: `task ${task} failed (${failure.kind}): ${failure.message}` };
}
