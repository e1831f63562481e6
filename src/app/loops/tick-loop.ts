import { rm } from "node:fs/promises";
import { join } from "node:path";
import { loadConfig } from "../../config/load-config.ts";
import { CONFIG_FILE } from "../../config/places.ts";
import { messageOf } from "../../core/errors.ts";
import { startSupervisor } from "../../engine/transport/start-supervisor.ts";
import { requireOperator } from "../../gates/operator.ts";
import { takeLock } from "../../journal/lock.ts";
import { type Loop, loopLockFile, streamOf, tickFolderOf } from "../../loops/loop.ts";
import { readRunbook } from "../../loops/runbook/read-runbook.ts";
import { readTick } from "../../loops/store/loop-queries.ts";
import { runTick, type TickResult } from "../../loops/tick/run-tick.ts";
import type { Station } from "../../loops/tick/station.ts";
import { listFolder } from "../../process/files.ts";
import { adoptJob } from "../../process/jobs/adopt-job.ts";
import type { Supervisor } from "../../process/jobs/supervisor.ts";
import type { Tracker } from "../../trackers/tracker.ts";
import type { Host } from "../host.ts";
import { audienceOf, deliverDuring, openRouter } from "../notices/notify.ts";
import type { Session } from "../session.ts";
import { createBody } from "./create-body.ts";
import { openOwnTracker } from "./open-own-tracker.ts";
import { type Checkout, runProbe } from "./run-in-checkout.ts";
import { sendPing } from "./send-ping.ts";

const QUIET_TICKS_KEPT = 50;

/** Wires a loop's runner to this machine, and delivers its notices. */
export async function tickLoop(
  session: Session,
  loop: Loop,
  host: Host,
  isManual: boolean,
): Promise<TickResult> {
  const { root } = session.place;
  // A broken config stops the parts that need it, each with its own message, and no others.
  const degradations: string[] = [];
  const config = await loadConfig(root).catch(() => {
    degradations.push(`${CONFIG_FILE} unreadable — sent no notice`);
    return {};
  });
  const audience = audienceOf(config, { notify: loop.notify });
  const router = openRouter(session, config);
  const unheard = audience.destinations.filter((to) => "fix" in router.find(to));
  for (const { channel } of unheard)
    degradations.push(`Sink ${channel} cannot send — its notices wait in the outbox`);

  let supervisor: Supervisor | undefined;
  const checkout: Checkout = { root, supervisor: () => (supervisor ??= startSupervisor(session.places)) };
  const station = { ...openStation(session, loop, host, checkout), audience, degradations };
  const tick = (): Promise<TickResult> => runTick(station, isManual);
  try {
    const isHeard = audience.destinations.length > unheard.length;
    const result = await (isHeard
      ? deliverDuring(session, router, host, tick, [streamOf(loop.name)])
      : tick());
    if (typeof result !== "string") await pruneFolder(station, result.tick - QUIET_TICKS_KEPT, host);
    return result;
  } finally {
    await supervisor?.close();
  }
}

function openStation(
  session: Session,
  { name }: Loop,
  host: Host,
  checkout: Checkout,
): Omit<Station, "audience" | "degradations"> {
  const { journal, places } = session;
  const { root } = checkout;
  const interrupt = host.catchInterrupt();
  const folderOf = (tick: number): string => tickFolderOf(places, name, tick);
  let tracker: Promise<Tracker> | undefined;
  return {
    name,
    journal,
    operator: requireOperator(places).fingerprint,
    interrupt,
    now: Date.now,
    random: Math.random,
    lock: (waits) => takeLock(loopLockFile(places, name), interrupt, () => waits),
    folderOf,
    readRunbook: (loop) => readRunbook(root, loop, Date.now()),
    openTracker: () => (tracker ??= openOwnTracker(session)),
    createBody: (loop, runbook) => createBody(checkout, host, loop, runbook),
    probe: (command, context) => runProbe(checkout, command, context),
    async clearAfter(tick) {
      for (const job of listFolder(folderOf(tick)).filter((each) => /^(probe|command|check-\d+)$/.test(each)))
        await adoptJob(join(folderOf(tick), job), AbortSignal.abort());
    },
    ping: sendPing,
  };
}

/** The output of a tick that found nothing is evidence of nothing, and would pile up without end. */
async function pruneFolder({ journal, name, folderOf }: Station, tick: number, host: Host): Promise<void> {
  try {
    if (readTick(journal, name, tick)?.outcome === "nothing-needed")
      await rm(folderOf(tick), { recursive: true, force: true });
  } catch (error) {
    // The tick has its outcome, which this must not take from it.
    host.notify(`warning: old output was not deleted: ${messageOf(error)}`);
  }
}
