import { setTimeout as sleep } from "node:timers/promises";
import { loadConfig } from "../../config/load-config.ts";
import { digestOf } from "../../core/digest.ts";
import { SHORT_WAIT_MS } from "../../outbox/courier.ts";
import { drainLane } from "../../outbox/drain-lane.ts";
import { findNextReminderTime, queueReminders } from "../../outbox/gate-notices.ts";
import { listLaneTimes } from "../../outbox/outbox-queries.ts";
import { drainOf, openRouter } from "../notices/notify.ts";
import type { Chore, ChoreContext, ChoreSource } from "./chore.ts";

/** Notices that nobody was there to send, their retries, and the reminders of open gates. */
export const outboxChores: ChoreSource = {
  name: "outbox",
  list({ session: { journal }, now }) {
    // A lane with no sink stays as it is, so the scheduler backs off from it until a new notice changes its time.
    const lanes = listLaneTimes(journal).map(
      ({ lane, dueAt }): Chore => ({
        id: `notices:${digestOf([lane], 8)}`,
        dueAt,
        perform: (context) => sendLane(context, lane),
      }),
    );
    const dueAt = findNextReminderTime(journal, now);
    if (dueAt === undefined) return lanes;
    return [...lanes, { id: "reminders", dueAt, perform: (context) => queueReminders(journal, context.now) }];
  },
};

async function sendLane(
  { session, now, halt = new AbortController().signal }: ChoreContext,
  lane: string,
): Promise<void> {
  // Read afresh, so that mending the config frees what waits.
  const router = openRouter(session, await loadConfig(session.place.root));
  // Time runs on from the scheduler's reading of its clock.
  const offsetMs = now - Date.now();
  const drain = { ...drainOf(session, router), now: () => Date.now() + offsetMs };
  while (!halt.aborted) {
    const nextAt = await drainLane(drain, lane, halt);
    // It stays for a service's rate limit, which the lane's time does not show.
    if (nextAt === undefined || nextAt > drain.now() + SHORT_WAIT_MS) return;
    await sleep(Math.max(0, nextAt - drain.now()));
  }
}
