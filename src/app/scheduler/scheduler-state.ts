import { join } from "node:path";
import { lockFile, type Places } from "../../config/places.ts";
import { isLocked } from "../../journal/lock.ts";
import { readRecord } from "../../process/files.ts";

/** The longest that a scheduler sleeps. It writes its record each time it wakes. */
export const HEARTBEAT_MS = 30_000;
const STALLED_AFTER_MS = 3 * HEARTBEAT_MS;

/** What a scheduler found on its latest pass. */
export interface PassRecord {
  pid: number;
  startedAt: number;
  heartbeatAt: number;
  /** Absent for `pawl tick`, which does not wake again. */
  nextWakeAt?: number;
  /** A source with a fault could not list its chores, and so is not being driven. */
  sources: { name: string; fault?: string }[];
  chores: ChoreRecord[];
}

interface ChoreRecord {
  id: string;
  source: string;
  dueAt: number;
  isRunning: boolean;
  /** Why its latest try failed. */
  fault?: string;
}

export interface SchedulerState {
  /** A `pawl serve` holds the scheduler's lock, which the kernel frees when it dies. */
  isAlive: boolean;
  /** Alive, and its heartbeat is recent. A stopped or hung process is alive but not beating. */
  isBeating: boolean;
  /** The latest pass of `pawl serve`, alive or not. */
  server?: PassRecord;
  /** The latest pass of `pawl tick`. */
  tick?: PassRecord;
}

type SchedulerKind = "server" | "tick";

export function schedulerLockFile(places: Places): string {
  return lockFile(places, "scheduler");
}

export function passRecordFile({ state }: Places, kind: SchedulerKind): string {
  return join(state, `scheduler-${kind}.json`);
}

/** The scheduler as it really is, for any process to read. */
export function readSchedulerState(places: Places, now: number): SchedulerState {
  const isAlive = isLocked(schedulerLockFile(places));
  const server = readRecord<PassRecord>(passRecordFile(places, "server"));
  const isBeating = isAlive && server !== undefined && now - server.heartbeatAt <= STALLED_AFTER_MS;
  return { isAlive, isBeating, server, tick: readRecord<PassRecord>(passRecordFile(places, "tick")) };
}

/** Whether a live scheduler is doing this source's chores now. */
export function isDriving({ isBeating, server }: SchedulerState, source: string): boolean {
  const listed = server?.sources.find(({ name }) => name === source);
  return isBeating && listed !== undefined && listed.fault === undefined;
}
