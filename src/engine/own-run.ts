import { utimes } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { type Places, runLockFile } from "../config/places.ts";
import type { Journal } from "../journal/journal.ts";
import { type Lock, tryLock } from "../journal/lock.ts";
import type { Listener } from "./run-log.ts";
import type { EngineEvent } from "./state/events.ts";

const POLL_MS = 100;
const BEAT_MS = 1000;

interface Following {
  journal: Journal;
  places: Places;
  listener: Listener;
  onFollow(): void;
  interrupt: AbortSignal;
}

/**
 * Takes the run's lock. While another process has it, passes on that one's events, and takes over if it dies.
 * Undefined means that the other process ended the run, or that this one was interrupted.
 */
export async function ownRun(
  run: string,
  { journal, places, listener, onFollow, interrupt }: Following,
): Promise<Lock | undefined> {
  let lastSeq = journal.head().seq;
  for (let tries = 0; !interrupt.aborted; tries++) {
    // The lock first: an owner writes its ending before it lets go.
    const lock = tryLock(runLockFile(places, run));
    // One refusal may be only `pawl status` looking at the lock.
    if (lock === undefined && tries === 1) onFollow();

    for (const stored of journal.read<EngineEvent>(run, lastSeq)) {
      lastSeq = stored.seq;
      listener(stored);
      if (stored.event.type !== "run.done" || stored.event.outcome === "crashed") continue;
      lock?.release();
      return undefined;
    }
    if (lock !== undefined) return lock;
    await sleep(POLL_MS);
  }
  return undefined;
}

/**
 * Touches the run's lock file until the function that it returns is called, which tells a runner that is at work
 * from one that is stopped or hung. A beat that cannot be written shows as a stale one.
 */
export function beatWhileRunning(places: Places, run: string): () => void {
  // By its path: closing a descriptor of the file would free the lock.
  const timer = setInterval(
    () => utimes(runLockFile(places, run), new Date(), new Date(), () => {}),
    BEAT_MS,
  );
  return () => clearInterval(timer);
}
