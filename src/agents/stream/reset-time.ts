import { MINUTE } from "../../core/duration.ts";

const RESET_TIME = /try again at (?:(\w{3} \d{1,2})\w\w, (\d{4}) )?(\d{1,2}):(\d\d) ([AP]M)/i;

/**
 * Reads "try again at 9:56 AM" or "try again at Mar 3rd, 2027 9:56 AM", in the machine's time zone.
 * The seconds are not given, so the answer is the end of that minute.
 */
export function readResetTime(message: string, now: Date): number | undefined {
  const match = RESET_TIME.exec(message);
  if (match === null) return undefined;
  const [, day, year, hour, minute, half] = match;
  const reset = new Date(day === undefined ? now : `${day}, ${year}`);
  reset.setHours((Number(hour) % 12) + (half?.toUpperCase() === "PM" ? 12 : 0), Number(minute), 0, 0);
  if (day === undefined && reset.getTime() + MINUTE < now.getTime()) reset.setDate(reset.getDate() + 1);
  return Number.isNaN(reset.getTime()) ? undefined : reset.getTime() + MINUTE;
}
