import { join } from "node:path";
import { lockFile, type Places } from "../../config/places.ts";
import { backOff, MINUTE, SECOND } from "../../core/duration.ts";
import { isLocked } from "../../journal/lock.ts";
import { readRecord } from "../../process/files.ts";
import type { Facts } from "../../windows/ledger/facts.ts";
import type { WindowRecord } from "../../windows/ledger/window.ts";
import { windowFolder } from "../../windows/window-files.ts";
import { isDriving, readSchedulerState } from "../scheduler/scheduler-state.ts";

export const WINDOW_SOURCE = "windows";

const SHORTEST_PULSE_MS = SECOND / 4;
const LONGEST_PULSE_MS = 5 * SECOND;
const LONGEST_RESTART_MS = 10 * MINUTE;

/** Written after each of a driver's ticks, and removed when it leaves in good order. */
export interface Heartbeat {
  pid: number;
  at: number;
  /** How many drivers before it died in a row, none of them having lasted. */
  deaths?: number;
}

export function driverLockFile(places: Places, window: string): string {
  return lockFile(places, `window-${window}`);
}

export function standbyLockFile(places: Places, window: string): string {
  return lockFile(places, `standby-${window}`);
}

export function heartbeatFile(places: Places, window: string): string {
  return join(windowFolder(places, window), "heartbeat.json");
}

export function readHeartbeat(places: Places, window: string): Heartbeat | undefined {
  return readRecord<Heartbeat>(heartbeatFile(places, window));
}

/** When a dead driver is replaced. One that dies at every start must not flood the sinks. */
export function restartTimeOf({ at, deaths = 0 }: Heartbeat): number {
  return deaths === 0 ? at : at + backOff(deaths, SECOND, LONGEST_RESTART_MS);
}

export function driveChoreOf(window: string): string {
  return `window:${window}:drive`;
}

/** The longest that a window goes without a tick. */
export function pulseOf({ charter }: WindowRecord): number {
  return Math.min(LONGEST_PULSE_MS, Math.max(SHORTEST_PULSE_MS, charter.settings.lengthMs / 20));
}

/** The process that holds the window's lock or, while none does, a scheduler that is able to start one. */
export function readDriver(places: Places, window: string, now: number): Facts["driver"] {
  if (isLocked(driverLockFile(places, window))) {
    const beat = readHeartbeat(places, window);
    return { name: beat ? `driver (process ${beat.pid})` : "driver", heartbeatAt: beat?.at ?? now };
  }
  return readScheduler(places, window, now);
}

export function readScheduler(places: Places, window: string, now: number): Facts["driver"] {
  const scheduler = readSchedulerState(places, now);
  const { server } = scheduler;
  if (server === undefined || !isDriving(scheduler, WINDOW_SOURCE)) return undefined;
  const cannotStart = server.chores.some(
    ({ id, fault }) => id === driveChoreOf(window) && fault !== undefined,
  );
  return cannotStart
    ? undefined
    : { name: `scheduler (process ${server.pid})`, heartbeatAt: server.heartbeatAt };
}
