import { Cron } from "croner";
import { resolveZone } from "../../core/time.ts";
import type { Timing } from "./duty.ts";
import { Flaw } from "./flaw.ts";

const ZONE = String.raw`(?:UTC|GMT|[a-z]+(?:/[\w+-]+){1,2})`;

/** Patterns for `9:30 pm Europe/Paris` and `2030-01-31T09:30:00+01:00`. Each zone may be missing. */
export const CLOCK = String.raw`(?:\d{1,2}(?::\d\d)? ?[ap]\.?m\.?|\d{1,2}:\d\d)(?: ${ZONE})?`;
export const TIMESTAMP = String.raw`\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,3})?)?(?:Z|[+-]\d\d:\d\d| ${ZONE})?`;

export function readDailyTime(clock: string, weekdaysOnly: boolean, fallbackZone?: string): Timing {
  const [, hours = "", minutes = "0", half, zone] =
    /^(\d+)(?::(\d\d))?(?: ?([ap])\.?m\b\.?)?(?: (.+))?$/i.exec(clock) ?? [];
  const afternoon = half?.toLowerCase() === "p" ? 12 : 0;
  const hour = half === undefined ? Number(hours) : (Number(hours) % 12) + afternoon;
  if (Number(hours) > (half === undefined ? 23 : 12) || Number(minutes) > 59)
    throw new Flaw("vague-timing", `"${clock}" is not a time of day.`, { from: clock, to: "09:00 UTC" });
  const timezone = requireZone(clock, zone ?? fallbackZone);
  return { kind: "daily", hour, minute: Number(minutes), weekdaysOnly, timezone };
}

export function readTimestamp(written: string, fallbackZone?: string): Timing {
  const [, date = "", time = "", offset, zone] =
    /^(.{10}).([\d:.]+)(?:(Z|[+-].+)| (.+))?$/i.exec(written) ?? [];
  const asUtc = new Date(`${date}T${time}Z`);
  // Date reads 30 February as a day of March.
  const exists = !Number.isNaN(asUtc.getTime()) && asUtc.toISOString().startsWith(date);
  const at = exists
    ? toInstant(`${date}T${time}`, offset, () => requireZone(written, zone ?? fallbackZone))
    : 0;
  if (!at) throw new Flaw("vague-timing", `"${written}" is not a date and time.`);
  return { kind: "by", at };
}

function toInstant(local: string, offset: string | undefined, findZone: () => string): number | undefined {
  if (offset !== undefined) return Date.parse(`${local}${offset.toUpperCase()}`);
  return new Cron(local, { timezone: findZone() }).nextRun(new Date(0))?.getTime();
}

function requireZone(written: string, zone: string | undefined): string {
  if (zone === undefined) {
    const message = `"${written}" has no time zone. Name one, or set \`timezone\` in the front matter.`;
    throw new Flaw("vague-timing", message, { from: written, to: `${written} UTC` });
  }
  const known = resolveZone(zone);
  if (known !== undefined) return known;
  throw new Flaw("vague-timing", `"${zone}" is not a time zone.`, { from: zone, to: "UTC" });
}
