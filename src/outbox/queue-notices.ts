import { digestOf } from "../core/digest.ts";
import { MINUTE } from "../core/duration.ts";
import type { Journal } from "../journal/journal.ts";
import {
  type Audience,
  type Destination,
  laneOf,
  type Notice,
  OUTBOX_STREAM,
  type OutboxEvent,
} from "./notice.ts";
import { readDelivery, readLastProgress } from "./outbox-queries.ts";

export const PROGRESS_EVERY_MS = 30 * MINUTE;

/**
 * Puts notices in the outbox. Call it inside the `journal.transaction` that appends the event which they tell of,
 * so that both are durable or neither. It sends nothing.
 */
export function queueNotices(
  journal: Journal,
  audience: Audience,
  notices: Notice[],
  now = Date.now(),
): void {
  const { destinations, progressEveryMs = PROGRESS_EVERY_MS } = audience;
  const isThrottled = ({ kind, scope }: Notice, to: Destination): boolean => {
    const last = kind === "progress" ? readLastProgress(journal, scope, laneOf(to)) : undefined;
    return last !== undefined && now - last.queuedAt < progressEveryMs;
  };

  for (const notice of notices) {
    for (const to of destinations) {
      const id = deliveryIdOf(notice, to);
      journal.transaction(() => {
        if (readDelivery(journal, id) !== undefined || isThrottled(notice, to)) return;
        journal.append<OutboxEvent>(OUTBOX_STREAM, [{ type: "notice.queued", id, notice, to }], now);
      });
    }
  }
}

export function deliveryIdOf({ scope, key }: Notice, to: Destination): string {
  return `n${digestOf([scope, key, laneOf(to), to.messageId])}`;
}
