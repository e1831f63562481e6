import { Cron, CronPattern } from "croner";
import { DAY, HOUR, MINUTE } from "../core/duration.ts";
import { InputError, messageOf } from "../core/errors.ts";
import { resolveZone } from "../core/time.ts";

// No change of the clocks is larger, so none moves a slot further.
const LONGEST_SHIFT_MS = 3 * HOUR;

export interface CronSchedule {
  pattern: string;
  zone: string;
}

/**
 * Gives the first slot after a time. As in Vixie cron, a fixed time that the spring change skips runs right after
 * the gap, and one that the autumn change repeats runs once. Wildcards and steps keep their pace in real time.
 */
export function readCron({ pattern, zone }: CronSchedule): (after: number) => number | undefined {
  const cron = new Cron(pattern, { timezone: zone, mode: "5-part", fixedTimeRule: "no-wildcard" });
  return (after) => cron.nextRun(new Date(after))?.getTime();
}

/**
 * Gives the slots that follow one on its own day, up to a time, and none where the clocks change nearby. This is
 * arithmetic, where a search for each slot takes 80 µs.
 */
export function readRestOfDay({ pattern, zone }: CronSchedule): (slot: number, until: number) => number[] {
  const { hour, minute } = new CronPattern(pattern, zone, { mode: "5-part" });
  const inAnHour = listTimes(minute, MINUTE);
  const inADay = listTimes(hour, HOUR).flatMap((start) => inAnHour.map((time) => start + time));
  const clock = new Intl.DateTimeFormat("en-GB", { timeZone: zone, timeStyle: "short" });
  const timeOfDay = (time: number): number => {
    const [hours = 0, minutes = 0] = clock.format(time).split(":").map(Number);
    return hours * HOUR + minutes * MINUTE;
  };

  return (slot, until) => {
    const midnight = slot - timeOfDay(slot);
    const rest = inADay.map((time) => midnight + time).filter((time) => time > slot && time <= until);
    const isSteady = (time: number): boolean => (time - midnight - timeOfDay(time)) % DAY === 0;
    return isSteady(slot - LONGEST_SHIFT_MS) && isSteady(rest.at(-1) ?? slot) ? rest : [];
  };
}

/** Croner keeps a field as one flag for each of its values. */
function listTimes(field: number[], unitMs: number): number[] {
  return field.flatMap((isSet, value) => (isSet ? value * unitMs : []));
}

/** Refuses an unknown zone, and a pattern that is malformed or never comes round. */
export function vetCron(schedule: CronSchedule, now: number): void {
  const { pattern, zone } = schedule;
  if (resolveZone(zone) === undefined) {
    const fix = "Use an IANA name, such as UTC or Europe/Berlin.";
    throw new InputError({ message: `"${zone}" is not a time zone.`, fix });
  }
  const flaw = findFlaw(schedule, now);
  if (flaw === undefined) return;
  throw new InputError({
    message: `"${pattern}" is not a usable cron pattern: ${flaw}.`,
    fix: 'Write minute, hour, day, month and weekday, such as "30 6 * * MON-FRI".',
  });
}

function findFlaw(schedule: CronSchedule, now: number): string | undefined {
  // Croner would take this for a date, and run once.
  if (schedule.pattern.includes(":")) return "it is a time, not a pattern";
  try {
    return readCron(schedule)(now) === undefined ? "no date matches it" : undefined;
  } catch (error) {
    return messageOf(error)
      .replace(/^Cron\w*: /, "")
      .replace(/\.$/, "");
  }
}
