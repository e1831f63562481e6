import { Cron } from "croner";
import { formatIso } from "../../core/time.ts";
import type { Duty, Moment, Phase, Timing, TriggerEvent } from "./duty.ts";

/** Times are milliseconds since the epoch. Intervals are anchored to `startedAt`, the window's activation. */
export interface Period {
  startedAt: number;
  endsAt: number;
}

/** Something that happened in the window. `key` tells it from others of its kind, as a commit's id does. */
export interface Occurrence {
  event: TriggerEvent;
  key: string;
  at: number;
}

/** One occasion on which a duty must be proved. */
export interface Instance {
  /** The duty's id, then `@` and a moment, a due time or an occurrence's key if it can have several instances. */
  id: string;
  dutyId: string;
  duty: Duty;
  phase: Phase;
  /** When it can first be performed. Earlier proof belongs to another interval. */
  eligibleAt: number;
  dueAt: number;
  /** Proof after `dueAt + graceMs` is late. */
  graceMs: number;
}

type Slot = Pick<Instance, "eligibleAt" | "dueAt"> & { suffix?: string; phase?: Phase };

/** Every instance of a duty. A trigger has one for each occurrence so far, and so none at first. */
export function expandDuty(duty: Duty, period: Period, occurrences: Occurrence[] = []): Instance[] {
  return listSlots(duty.timing, period, occurrences).map(({ suffix, phase, eligibleAt, dueAt }) => ({
    id: suffix === undefined ? duty.id : `${duty.id}@${suffix}`,
    dutyId: duty.id,
    duty,
    phase: phase ?? duty.phase,
    eligibleAt,
    dueAt,
    graceMs: duty.graceMs,
  }));
}

function listSlots(timing: Timing, period: Period, occurrences: Occurrence[]): Slot[] {
  const { startedAt, endsAt } = period;
  switch (timing.kind) {
    case "at":
      return timing.moments.map((moment) => {
        const slot = { phase: moment, eligibleAt: timeOf(moment, period), dueAt: timeOf(moment, period) };
        return timing.moments.length === 1 ? slot : { ...slot, suffix: moment };
      });
    case "every": {
      const length = Math.floor((endsAt - startedAt) / timing.everyMs);
      const dueTimes = Array.from({ length }, (_, index) => startedAt + (index + 1) * timing.everyMs);
      return toIntervals(dueTimes, startedAt);
    }
    case "daily":
      return toIntervals(listDailyTimes(timing, period), startedAt);
    case "within":
      if (timing.of === "close") return [{ eligibleAt: endsAt - timing.withinMs, dueAt: endsAt }];
      return [{ eligibleAt: startedAt, dueAt: startedAt + timing.withinMs }];
    case "by":
      return [{ eligibleAt: startedAt, dueAt: timing.at }];
    case "after":
      return occurrences
        .filter(({ event }) => event === timing.event)
        .map(({ key, at }) => ({
          suffix: key,
          eligibleAt: at,
          dueAt: timing.withinMs === undefined ? Math.max(at, endsAt) : at + timing.withinMs,
        }));
    case "always":
      return [{ eligibleAt: startedAt, dueAt: endsAt }];
  }
}

function timeOf(moment: Moment, { startedAt, endsAt }: Period): number {
  if (moment === "pre-start" || moment === "start") return startedAt;
  return moment === "mid" ? Math.round((startedAt + endsAt) / 2) : endsAt;
}

/** Each interval opens when the one before falls due. */
function toIntervals(dueTimes: number[], startedAt: number): Slot[] {
  return dueTimes.map((dueAt, index) => ({
    suffix: formatIso(dueAt),
    eligibleAt: dueTimes[index - 1] ?? startedAt,
    dueAt,
  }));
}

function listDailyTimes(timing: Extract<Timing, { kind: "daily" }>, { startedAt, endsAt }: Period): number[] {
  const { hour, minute, weekdaysOnly, timezone } = timing;
  const cron = new Cron(`${minute} ${hour} * * ${weekdaysOnly ? "1-5" : "*"}`, { timezone });
  const times: number[] = [];
  let next = cron.nextRun(new Date(startedAt));
  while (next !== null && next.getTime() <= endsAt) {
    times.push(next.getTime());
    next = cron.nextRun(next);
  }
  return times;
}
