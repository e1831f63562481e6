import { backOff, MINUTE, SECOND } from "../../core/duration.ts";
import type { Chore } from "./chore.ts";

const LONGEST_BACKOFF_MS = 5 * MINUTE;
const BRIEF_CHORES_A_SOURCE = 16;

export interface Listed {
  source: string;
  chore: Chore;
}

/** How a chore's latest try ended. */
export interface Try {
  dueAt: number;
  endedAt: number;
  /** How many tries in a row came before it, that failed or left the chore as it was. */
  repeats: number;
  fault?: string;
}

interface Situation {
  listed: Listed[];
  running: ReadonlyMap<string, Listed>;
  tries: ReadonlyMap<string, Try>;
  /** How many child processes may run at once. Urgent ones have as many places again. */
  jobs: number;
  now: number;
}

/** Which chores to start, longest overdue first, and when the next of the others falls due. */
export function chooseChores({ listed, running, tries, jobs, now }: Situation): {
  start: Listed[];
  nextAt: number;
} {
  const taken = new Map<string, number>();
  const take = (pool: string): unknown => taken.set(pool, (taken.get(pool) ?? 0) + 1);
  for (const each of running.values()) take(poolOf(each));

  const waiting = listed
    .filter(({ chore }) => !running.has(chore.id))
    .map((each) => ({ each, at: earliestStart(each.chore, tries.get(each.chore.id), now) }))
    .sort((left, right) => left.at - right.at);

  const start = new Map<string, Listed>();
  for (const { each, at } of waiting) {
    if (at > now) return { start: [...start.values()], nextAt: at };
    const places = "order" in each.chore ? jobs : BRIEF_CHORES_A_SOURCE;
    if (start.has(each.chore.id) || (taken.get(poolOf(each)) ?? 0) >= places) continue;
    take(poolOf(each));
    start.set(each.chore.id, each);
  }
  return { start: [...start.values()], nextAt: Number.POSITIVE_INFINITY };
}

/** Whether the last try got nowhere, so that another at once would only spin. */
export function isRepeat({ dueAt }: Chore, last: Try | undefined): last is Try {
  return last !== undefined && (last.fault !== undefined || last.dueAt === dueAt);
}

function earliestStart(chore: Chore, last: Try | undefined, now: number): number {
  // A try that seems to lie ahead was made before the clock was set back.
  if (!isRepeat(chore, last) || last.endedAt > now) return chore.dueAt;
  return Math.max(chore.dueAt, last.endedAt + backOff(last.repeats + 1, SECOND, LONGEST_BACKOFF_MS));
}

/** Each source has its own places for brief chores, so that a hanging sink holds up no window. */
function poolOf({ source, chore }: Listed): string {
  if (!("order" in chore)) return `source:${source}`;
  return chore.isUrgent ? "urgent" : "children";
}
