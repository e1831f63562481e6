import { join } from "node:path";
import { digestOf } from "../core/digest.ts";
import { oneLine, printable } from "../core/text.ts";
import { findGate } from "../gates/gate-store.ts";
import type { Journal } from "../journal/journal.ts";
import { tryLock } from "../journal/lock.ts";
import { type Delivery, OUTBOX_STREAM, type OutboxEvent } from "./notice.ts";
import {
  listPendingBefore,
  listScopeHeads,
  readDelivery,
  readLaneHead,
  readPace,
  type Selection,
} from "./outbox-queries.ts";
import { earliestSend, eventOfResult, usedAfterSend } from "./retry.ts";
import type { Route, Router } from "./router.ts";
import { describeSuppression, findQuietEnd } from "./silence.ts";
import type { Message } from "./sink.ts";

const LOCK_POLL_MS = 50;

export interface Drain {
  journal: Journal;
  router: Router;
  lockFolder: string;
  selection: Selection;
  now(): number;
  /** Told of each notice after a try, or after it was dropped. */
  onOutcome(delivery: Delivery): void;
}

/**
 * Sends what is due in one lane, in order, and returns when the lane is next worth a look.
 * Undefined means that it is empty, or has no route. `halt` cuts a send short.
 */
export async function drainLane(drain: Drain, lane: string, halt: AbortSignal): Promise<number | undefined> {
  const { journal } = drain;
  while (!halt.aborted) {
    const next = await findNext(drain, lane);
    if (next === undefined || halt.aborted) break;
    const { head, route } = next;
    const dueAt = Math.max(dueTimeOf(journal, head, route), findQuietEnd(route, drain.now()) ?? 0);
    if (dueAt > drain.now()) return dueAt;

    // Held from the intent to the result. An intent that is found under this lock is a dead sender's.
    const lock = tryLock(join(drain.lockFolder, `outbox-${digestOf([lane])}`));
    if (lock === undefined) return drain.now() + LOCK_POLL_MS;
    try {
      const claimed = journal.transaction(() => claim(drain, lane, head, route));
      if (claimed?.state === "sending") await send(drain, claimed, route, halt);
      const after = claimed && readDelivery(journal, claimed.id);
      if (after !== undefined) drain.onOutcome(after);
    } finally {
      lock.release();
    }
  }
  return undefined;
}

/** Scopes may have sinks of their own, so one with no route does not hold back the others. */
async function findNext(
  { journal, router, selection }: Drain,
  lane: string,
): Promise<{ head: Delivery; route: Route } | undefined> {
  const first = readLaneHead(journal, lane, selection);
  if (first === undefined) return undefined;
  const firstRoute = await router.findFor(first);
  if (!("fix" in firstRoute)) return { head: first, route: firstRoute };

  for (const head of listScopeHeads(journal, lane, selection)) {
    const route = await router.findFor(head);
    if (!("fix" in route)) return { head, route };
  }
  return undefined;
}

export function isObsolete(journal: Journal, { notice }: Delivery): boolean {
  return notice.gate !== undefined && findGate(journal, notice.gate).state !== "open";
}

function dueTimeOf(journal: Journal, { dueAt }: Delivery, { pace }: Route): number {
  return pace === undefined ? dueAt : Math.max(dueAt, earliestSend(pace, readPace(journal, pace.key)));
}

/** Looks again, as another drainer may have acted since, and writes the intent. */
function claim(
  { journal, selection, now }: Drain,
  lane: string,
  { id, notice }: Delivery,
  route: Route,
): Delivery | undefined {
  const head = readLaneHead(journal, lane, { ...selection, scopes: [notice.scope] });
  if (head?.id !== id || dueTimeOf(journal, head, route) > now()) return undefined;

  const { name, pace } = route;
  const used = pace && { key: pace.key, usedUntil: usedAfterSend(pace, readPace(journal, pace.key), now()) };
  const suppression = describeSuppression(route);
  const reason = isObsolete(journal, head)
    ? "Its gate is no longer open"
    : suppression && `The sink "${name}" ${suppression}`;
  const event: OutboxEvent = reason
    ? { type: "notice.dropped", id, reason }
    : { type: "notice.sending", id, sink: name, pace: used };
  journal.append(OUTBOX_STREAM, [event], now());
  return readDelivery(journal, id);
}

async function send(
  { journal, router, now }: Drain,
  delivery: Delivery,
  route: Route,
  halt: AbortSignal,
): Promise<void> {
  const { id, notice, to, mayRepeat } = delivery;
  // The journal masked what its writer knew to be secret. This process may know more.
  const clean = (text: string): string => router.mask(printable(router.mask(text)));
  const { scope, kind, gate } = notice;
  const message: Message = { id, scope, kind, gate, text: clean(notice.text), to, mayRepeat };

  const limit = new AbortController();
  const stop = (): void => limit.abort();
  const timer = setTimeout(stop, route.timeoutMs);
  halt.addEventListener("abort", stop);
  const result = await route.sink.send(message, limit.signal);
  clearTimeout(timer);
  halt.removeEventListener("abort", stop);

  const safe = result.is === "sent" ? result : { ...result, reason: oneLine(clean(result.reason), 300) };
  journal.transaction(() => {
    const overtaken = result.is === "sent" && kind === "ending" ? dropOvertaken(journal, delivery) : [];
    journal.append(OUTBOX_STREAM, [eventOfResult(delivery, safe, now()), ...overtaken], now());
  });
}

/** Endings can be sent by themselves. A "started" that came after one would mislead; a question still stands. */
function dropOvertaken(journal: Journal, ending: Delivery): OutboxEvent[] {
  return listPendingBefore(journal, ending.id)
    .filter((earlier) => earlier.notice.gate === undefined || isObsolete(journal, earlier))
    .map(({ id }) => ({ type: "notice.dropped", id, reason: "Its ending was sent first" }));
}
