import { existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { hasCode } from "../core/errors.ts";
import { type Database, openDatabase } from "./sqlite.ts";

const POLL_MS = 20;
const FEWEST_TRIES = 5;

/** An exclusive SQLite transaction on a file of its own, which the kernel frees when its holder dies. */
export interface Lock {
  release(): void;
}

export function tryLock(file: string): Lock | undefined {
  mkdirSync(dirname(file), { recursive: true });
  const database = openUnlessBusy(file, "PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
  return database && { release: () => database.close() };
}

/** Tries a few times, since one refusal may be only another process looking at the lock, and then while `waits`. */
export async function takeLock(
  file: string,
  interrupt?: AbortSignal,
  waits = (): boolean => false,
): Promise<Lock | undefined> {
  for (let tries = 0; (tries < FEWEST_TRIES || waits()) && !interrupt?.aborted; tries++) {
    const lock = tryLock(file);
    if (lock !== undefined) return lock;
    await sleep(POLL_MS);
  }
  return undefined;
}

export function isLocked(file: string): boolean {
  if (!existsSync(file)) return false;
  const database = openUnlessBusy(file, "SELECT count(*) FROM sqlite_schema");
  database?.close();
  return database === undefined;
}

export async function withLock<T>(file: string, work: () => Promise<T>): Promise<T> {
  for (;;) {
    const lock = tryLock(file);
    if (lock !== undefined) return work().finally(lock.release);
    await sleep(POLL_MS);
  }
}

function openUnlessBusy(file: string, sql: string): Database | undefined {
  const database = openDatabase(file, { timeout: 0 });
  try {
    return database.exec(sql);
  } catch (error) {
    database.close();
    if (hasCode(error, "SQLITE_BUSY")) return undefined;
    throw error;
  }
}
