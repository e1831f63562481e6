import { saveIfPossible } from "../../process/files.ts";
import type { Listed } from "./choose-chores.ts";
import type { Scheduler } from "./scheduler.ts";
import { type PassRecord, passRecordFile } from "./scheduler-state.ts";

interface TickReport {
  done: { id: string; source: string; fault?: string }[];
  sources: PassRecord["sources"];
  /** When the earliest chore that is left falls due. */
  nextDueAt?: number;
}

/**
 * Does each due chore once, and waits for them. A brief chore is done again if the work gave it a new time, so that
 * the notices of this tick do not wait for the next.
 */
export async function tickOnce(scheduler: Scheduler): Promise<TickReport> {
  const { session } = scheduler.parts;
  let dueAtFirst: Set<string> | undefined;
  const done = new Map<string, TickReport["done"][number]>();
  const briefSinceChild = new Set<string>();

  function isWanted({ chore }: Listed): boolean {
    if (!("order" in chore)) return !briefSinceChild.has(chore.id);
    // A schedule that falls due during the tick is the next tick's, or a busy fleet would never let this one end.
    return (dueAtFirst?.has(chore.id) ?? true) && !done.has(chore.id);
  }
  function onEnded({ source, chore }: Listed, fault?: string): void {
    done.set(chore.id, { id: chore.id, source, fault });
    if ("order" in chore) briefSinceChild.clear();
    else briefSinceChild.add(chore.id);
  }

  for (;;) {
    const { nextWakeAt: _never, ...record } = await scheduler.pass(isWanted, onEnded);
    dueAtFirst ??= new Set(
      record.chores.filter(({ dueAt }) => dueAt <= record.heartbeatAt).map(({ id }) => id),
    );
    saveIfPossible(passRecordFile(session.places, "tick"), record);
    if (scheduler.hasNews) continue;
    if (scheduler.running.length > 0) await Promise.race(scheduler.running.map(({ ended }) => ended));
    else {
      const [nextDueAt] = record.chores.map(({ dueAt }) => dueAt).sort((left, right) => left - right);
      return { done: [...done.values()], sources: record.sources, nextDueAt };
    }
  }
}
