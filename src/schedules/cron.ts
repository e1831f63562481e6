import { Cron } from "croner";
import { InputError, messageOf } from "../core/errors.ts";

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

/** Refuses an unknown zone, and a pattern that is malformed or never comes round. */
export function vetCron(schedule: CronSchedule, now: number): void {
  const { pattern, zone } = schedule;
  try {
    new Intl.DateTimeFormat("en", { timeZone: zone });
  } catch {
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
