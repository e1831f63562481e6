import type { StoredEvent } from "../journal/event.ts";
import { type Audience, laneOf, type Notice } from "../outbox/notice.ts";
import type { QueueEvent } from "./queue-events.ts";
import { type QueueTask, sourceOf } from "./queue-task.ts";

export function subjectOf({ id, title }: QueueTask): string {
  return `Task ${id} (${title})`;
}

/** Those that its latest tick chose, or else its origin; and each conversation that has amended it. */
export function audienceOfTask({ origin, amendments, audience }: QueueTask): Audience {
  const destinations = [...(audience?.destinations ?? (origin ? [origin] : []))];
  for (const { origin: other } of amendments) {
    if (other && !destinations.some((known) => laneOf(known) === laneOf(other))) destinations.push(other);
  }
  return { ...audience, destinations };
}

/** What the task's conversation hears of a queue event, if anything. */
export function noticeOfQueueEvent(
  task: QueueTask,
  { seq, at, event }: StoredEvent<QueueEvent>,
): Notice | undefined {
  const news = newsOf(task, event);
  if (news === undefined) return undefined;
  return {
    key: `event:${seq}:${at}`,
    scope: sourceOf(task),
    kind: news.kind,
    text: `${subjectOf(task)}: ${news.text}`,
  };
}

function newsOf(
  { queue, revision }: QueueTask,
  event: QueueEvent,
): Pick<Notice, "kind" | "text"> | undefined {
  switch (event.type) {
    case "queue.added": {
      const purpose = revision === undefined ? "" : `, as revision ${revision.round}, of ${revision.source}`;
      return { kind: "status", text: `queued in ${queue}${purpose}.` };
    }
    case "queue.amended":
      return { kind: "status", text: `amended; its contract is at version ${event.amendment.version}.` };
    case "queue.parked":
      return { kind: "status", text: `parked: ${event.parking.reason}` };
    case "queue.judged": {
      const { outcome, summary, next, gate } = event.judgement;
      // A gate has a notice of its own.
      if (gate !== undefined) return undefined;
      const text = `${outcome}. ${summary}${next === undefined ? "" : `\nNext: ${next}`}`;
      return { kind: outcome === "runtime_interrupted" ? "status" : "ending", text };
    }
    default:
      return undefined;
  }
}
