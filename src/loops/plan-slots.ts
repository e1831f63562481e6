import { HOUR, MINUTE } from "../core/duration.ts";
import { adaptInterval, addJitter, type Pulse } from "../schedules/adaptive.ts";
import { cadenceOf, listDueSlots, type Slots, slotAfter } from "../schedules/slots.ts";
import { type Loop, type Miss, stateOf } from "./loop.ts";
import type { LoopEvent } from "./store/loop-events.ts";

// Every slot before `dueAt` has exactly one tick or one miss. These decisions are all that moves it.

const LONGEST_GRACE_MS = 5 * MINUTE;

// A cron loop sits out a clock that is set back by less than this, and does not run a time of day twice.
const CRON_SETBACK_MS = 3 * HOUR;

/** How late a slot may be and still count as on time. A live scheduler gets time to find it a process. */
export function graceOf(loop: Loop, now: number, hasScheduler: boolean): number {
  const share = Math.min(cadenceOf(loop, now) / 10, LONGEST_GRACE_MS);
  return hasScheduler ? Math.max(share, MINUTE) : share;
}

export function isClockSetBack({ clockFloor }: Loop, now: number): boolean {
  return clockFloor !== undefined && now < clockFloor;
}

/** Starts the schedule afresh from now, or stops it if the loop is not to be scheduled. */
export function restartSchedule(loop: Loop, now: number): LoopEvent {
  const fresh = { ...loop, intervalMs: undefined };
  return scheduleAt(fresh, stateOf(loop) === "scheduled" ? slotAfter(fresh, now) : undefined, now);
}

/** Records all that is overdue as missed, before the schedule changes or stops. */
export function missOverdue(loop: Loop, now: number): LoopEvent[] {
  const { dueAt, open } = loop;
  if (dueAt === undefined || dueAt > now) return [];
  const { earlier, latest } = listDueSlots(loop, dueAt, now);
  return miss(through(earlier, latest), open === undefined ? "late" : "overlap");
}

interface Claim {
  events: LoopEvent[];
  /** The slot that a tick is to serve now. */
  slot?: number;
}

/** At most one tick, however many slots have passed. A manual tick serves a due slot however late it is. */
export function claimSlot(loop: Loop, now: number, isManual: boolean): Claim {
  const { dueAt } = loop;
  if (isClockSetBack(loop, now)) return { events: [restartSchedule(loop, now)] };
  if (dueAt === undefined || dueAt > now) return { events: [] };

  const { earlier, latest, next } = listDueSlots(loop, dueAt, now);
  const onward = scheduleAt(loop, next, now);
  // A slot that waited for the tick before is late only from that tick's end.
  const waitedUntil = Math.max(latest, loop.last?.endedAt ?? latest);
  const lateMs = now - (loop.overlap === "wait" ? waitedUntil : latest);
  if (!isManual && loop.catchUp === "none" && lateMs > graceOf(loop, now, true))
    return { events: [...miss(through(earlier, latest), "late"), onward] };
  return { events: [...miss(earlier, "late"), onward], slot: latest };
}

/** After a tick that its runner saw to the end: settles what fell due meanwhile, or sets the adaptive pace. */
export function planAfterTick(
  loop: Loop,
  now: number,
  tick: { pulse: Pulse; durationMs: number; random: number },
): LoopEvent[] {
  const { schedule, dueAt } = loop;
  if (dueAt === undefined) return [];
  if (schedule.kind === "adaptive") {
    const intervalMs = adaptInterval(schedule, loop.intervalMs, tick);
    return [scheduleAt({ ...loop, intervalMs }, now + addJitter(schedule, intervalMs, tick.random), now)];
  }
  if (dueAt > now) return [];
  const { earlier, latest, next } = listDueSlots(loop, dueAt, now);
  if (loop.overlap === "wait") return [...miss(earlier, "overlap"), scheduleAt(loop, latest, now)];
  return [...miss(through(earlier, latest), "overlap"), scheduleAt(loop, next, now)];
}

function scheduleAt({ schedule, intervalMs }: Loop, dueAt: number | undefined, now: number): LoopEvent {
  if (dueAt === undefined) return { type: "loop.scheduled" };
  const clockFloor = now - (schedule.kind === "cron" ? CRON_SETBACK_MS : MINUTE);
  return { type: "loop.scheduled", dueAt, clockFloor, intervalMs };
}

function through(earlier: Slots | undefined, latest: number): Slots {
  return { first: earlier?.first ?? latest, last: latest, count: (earlier?.count ?? 0) + 1 };
}

function miss(slots: Slots | undefined, reason: Miss["reason"]): LoopEvent[] {
  return slots === undefined ? [] : [{ type: "loop.missed", miss: { ...slots, reason } }];
}
