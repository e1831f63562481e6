import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "../../core/duration.ts";
import { saveIfPossible } from "../../process/files.ts";
import type { Scheduler } from "./scheduler.ts";
import { type PassRecord, passRecordFile } from "./scheduler-state.ts";

// A timer does not count the time that a machine sleeps, so the wall clock is read this often.
const GLANCE_MS = 250;
// However much is due, the scheduler does not spin.
const SHORTEST_REST_MS = 20;
// A busy run writes many events a second, and each would otherwise have every source list its chores.
const CALM_MS = SECOND / 2;

/** Makes a pass whenever there is reason to, until `stop`. `onReady` is called once the first heartbeat is written. */
export async function keepScheduling(
  scheduler: Scheduler,
  stop: AbortSignal,
  onReady: () => void,
): Promise<void> {
  const { session, now } = scheduler.parts;
  const { journal, places } = session;
  const journalFile = statSync(places.journal).ino;
  let seenSeq = 0;

  async function pass(): Promise<Required<PassRecord>> {
    seenSeq = journal.head().seq;
    const record = await scheduler.pass();
    saveIfPossible(passRecordFile(places, "server"), record);
    return record;
  }

  function hasReason({ heartbeatAt, nextWakeAt }: Required<PassRecord>): boolean {
    const at = now();
    if (scheduler.hasNews || at >= nextWakeAt || at < heartbeatAt) return true;
    return at - heartbeatAt >= CALM_MS && journal.head().seq !== seenSeq;
  }

  let record = await pass();
  onReady();
  while (!stop.aborted) {
    await sleep(Math.max(SHORTEST_REST_MS, Math.min(GLANCE_MS, record.nextWakeAt - now())));
    // Other processes would write to a new journal, and this one would look healthy while it drove nothing.
    if (statSync(places.journal, { throwIfNoEntry: false })?.ino !== journalFile)
      throw new Error("The journal was moved or deleted, so the server has stopped. Start it again.");
    if (hasReason(record)) record = await pass();
  }
  await Promise.all(scheduler.running.filter(({ chore }) => "perform" in chore).map(({ ended }) => ended));
}
