import { isDeepStrictEqual } from "node:util";
import type { GateEvent } from "../../gates/gate.ts";
import type { Journal } from "../../journal/journal.ts";
import { type Loop, streamOf } from "../loop.ts";
import type { LoopEvent } from "./loop-events.ts";
import { findLoop } from "./loop-queries.ts";

export type Update = LoopEvent | GateEvent;

/**
 * Appends what `decide` makes of the loop, and decides again if another process changed it meanwhile.
 * Deciding stays outside the journal's lock, as counting a long absence's cron slots takes a while.
 */
export function updateLoop(
  journal: Journal,
  name: string,
  now: number,
  decide: (loop: Loop) => Update[],
  alongside?: (updated: Loop) => void,
): Loop {
  for (;;) {
    const seen = findLoop(journal, name);
    const events = decide(seen);
    if (events.length === 0) return seen;
    const updated = journal.transaction(() => {
      if (!isDeepStrictEqual(findLoop(journal, name), seen)) return undefined;
      journal.append(streamOf(seen.name), events, now);
      const loop = findLoop(journal, name);
      alongside?.(loop);
      return loop;
    });
    if (updated !== undefined) return updated;
  }
}
