import { backOff, DAY, HOUR, SECOND } from "../core/duration.ts";
import type { Delivery, OutboxEvent } from "./notice.ts";
import type { Pace, SendResult } from "./sink.ts";

const LONGEST_BACKOFF_MS = HOUR;
const LONGEST_RETRY_AFTER_MS = DAY;
/** With the backoff above, about a day of trying. */
export const MOST_TRIES = 36;

/** What to record of a try. `tries` counts that try. */
export function eventOfResult(
  { id, tries }: Pick<Delivery, "id" | "tries">,
  result: SendResult,
  now: number,
): OutboxEvent {
  if (result.is === "sent") return { type: "notice.sent", id, receipt: result.receipt };
  if (result.is === "refused") return { type: "notice.failed", id, reason: result.reason };

  const { reason, mayHaveArrived, retryAfterMs = 0 } = result;
  if (tries >= MOST_TRIES) return { type: "notice.failed", id, reason: `${reason} (after ${tries} tries)` };
  const backoffMs = backOff(tries, SECOND, LONGEST_BACKOFF_MS);
  const until = now + Math.max(backoffMs, Math.min(retryAfterMs, LONGEST_RETRY_AFTER_MS));
  return { type: "notice.deferred", id, reason, until, mayHaveArrived };
}

/** Each send uses `everyMs` of the limit, which may be used `burst` sends ahead of the clock. */
export function earliestSend({ everyMs, burst }: Pace, usedUntil: number): number {
  return usedUntil - everyMs * (burst - 1);
}

export function usedAfterSend({ everyMs }: Pace, usedUntil: number, now: number): number {
  return Math.max(usedUntil, now) + everyMs;
}
