import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { formatIso } from "../../core/time.ts";
import { isLocked, takeLock } from "../../journal/lock.ts";
import { STALEST_HEARTBEAT_MS } from "../../windows/ledger/executors.ts";
import { isLive, scopeOf } from "../../windows/ledger/window.ts";
import { loadRecord } from "../../windows/site.ts";
import { tell } from "../../windows/speak-up.ts";
import type { Host } from "../host.ts";
import type { Session } from "../session.ts";
import { deliverNews } from "./drive-window.ts";
import {
  driverLockFile,
  type Heartbeat,
  readHeartbeat,
  restartTimeOf,
  standbyLockFile,
} from "./driver-state.ts";
import { type OpenSite, openSite } from "./open-site.ts";

const LOOK_MS = 500;

/** Watches a window's driver where no server does. Returns whether it has died, and this process is to take over. */
export async function standBy(session: Session, site: OpenSite, host: Host): Promise<boolean> {
  const lock = await takeLock(standbyLockFile(site.places, site.window));
  return lock !== undefined && watchDriver(session, site, host).finally(lock.release);
}

async function watchDriver(session: Session, site: OpenSite, host: Host): Promise<boolean> {
  const { places, window } = site;
  const interrupt = host.catchInterrupt();
  let wasSilent = false;
  while (!interrupt.aborted && existsSync(places.journal)) {
    // The lock first: a driver that leaves in good order removes its heartbeat before it lets go.
    const isDriven = isLocked(driverLockFile(places, window));
    const beat = readHeartbeat(places, window);
    if (beat === undefined) return false;
    if (!isDriven && !isLive(loadRecord(site).state)) return false;
    if (!isDriven && site.now() >= restartTimeOf(beat)) return true;

    // On a second look, since a driver that slept with the machine beats as soon as it wakes.
    const isSilent = site.now() - beat.at > STALEST_HEARTBEAT_MS;
    if (isSilent && wasSilent) await tellOfSilence(session, window, beat, host);
    wasSilent = isSilent;
    await sleep(LOOK_MS);
  }
  return false;
}

/** Not by a tick, whose lock a hung driver may hold. The outbox takes a notice with one key once. */
async function tellOfSilence(session: Session, window: string, beat: Heartbeat, host: Host): Promise<void> {
  const site = await openSite(session, window);
  const text = `Window ${window} needs attention: its driver (process ${beat.pid}) has shown no life since ${formatIso(beat.at)}. If it hangs, end it with \`kill -9\`, and another takes over.`;
  tell(site, { key: `silence:${beat.at}`, scope: scopeOf(window), kind: "failure", text });
  await deliverNews(session, site, host);
}
