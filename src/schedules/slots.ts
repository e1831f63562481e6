import { type CronSchedule, readCron, readRestOfDay } from "./cron.ts";
import type { Schedule } from "./schedule.ts";

/** Consecutive slots of a schedule, in epoch milliseconds. */
export interface Slots {
  first: number;
  last: number;
  count: number;
}

/** A schedule with the wait that an adaptive one has come to. */
interface Timetable {
  schedule: Schedule;
  intervalMs?: number;
}

/** What has fallen due: the latest slot, those before it, and the one to come. */
interface DueSlots {
  earlier?: Slots;
  latest: number;
  /** Absent when a cron pattern has no date left. */
  next?: number;
}

export function slotAfter({ schedule, intervalMs }: Timetable, time: number): number | undefined {
  if (schedule.kind === "cron") return readCron(schedule)(time);
  return time + (schedule.kind === "interval" ? schedule.everyMs : (intervalMs ?? schedule.startMs));
}

/** The time from one slot to the next. For a cron pattern, that around `now`. */
export function cadenceOf(timetable: Timetable, now: number): number {
  const first = slotAfter(timetable, now) ?? now;
  return (slotAfter(timetable, first) ?? first) - first;
}

/** The slots from `dueAt`, which is one, up to `now`. */
export function listDueSlots(timetable: Timetable, dueAt: number, now: number): DueSlots {
  const { schedule } = timetable;
  if (schedule.kind === "cron") return walkSlots(schedule, dueAt, now);
  const stepMs = cadenceOf(timetable, now);
  const count = Math.floor((now - dueAt) / stepMs);
  const latest = dueAt + count * stepMs;
  const earlier = count === 0 ? undefined : { first: dueAt, last: latest - stepMs, count };
  return { earlier, latest, next: latest + stepMs };
}

/** A day at a time. */
function walkSlots(schedule: CronSchedule, dueAt: number, now: number): DueSlots {
  const after = readCron(schedule);
  const restOfDay = readRestOfDay(schedule);
  let due: DueSlots = { latest: dueAt, next: after(dueAt) };
  while (due.next !== undefined && due.next <= now) {
    const slots = [due.next, ...restOfDay(due.next, now)];
    const latest = slots.at(-1) ?? due.next;
    const count = (due.earlier?.count ?? 0) + slots.length;
    due = { earlier: { first: dueAt, last: slots.at(-2) ?? due.latest, count }, latest, next: after(latest) };
  }
  return due;
}
