import { formatDuration, HOUR, MINUTE, parseDuration, SECOND } from "../../core/duration.ts";
import { count } from "../../core/text.ts";

const SMALL = "one two three four five six seven eight nine ten eleven twelve".split(" ");
const NUMBERS: Record<string, number> = {
  ...Object.fromEntries(SMALL.map((word, index) => [word, index + 1])),
  "half an": 0.5,
  "half a": 0.5,
  an: 1,
  a: 1,
  fifteen: 15,
  "twenty-four": 24,
  twenty: 20,
  thirty: 30,
  "forty-five": 45,
  sixty: 60,
  ninety: 90,
};

export const UNIT = "(?:milliseconds?|seconds?|secs?|minutes?|mins?|hours?|hrs?|days?|weeks?)";
const IN_FIGURES = String.raw`\d{1,9}(?:\.\d{1,9})? ?(?:${UNIT}|ms|[smhd])`;

const SINGLE = `(?:${IN_FIGURES}|(?:${Object.keys(NUMBERS).join("|")}) ${UNIT})`;
const PARTS = new RegExp(`^(.*?) ?(${UNIT}|ms|[smhd])$`);

/** A pattern for `3 hours`, `1h30m`, `two days` and `half an hour`. */
export const DURATION = `(?:${SINGLE}(?:(?: and | )?${IN_FIGURES})?)`;

/** Milliseconds. A unit alone, as in "every hour", is one of it. */
export function readDuration(text: string): number | undefined {
  const parts = text
    .trim()
    .toLowerCase()
    .slice(0, 100)
    .split(/(?<=[a-z])(?: and | )?(?=\d)/);
  return parts.reduce((sum, part) => sum + (readPart(part) ?? Number.NaN), 0) || undefined;
}

function readPart(text: string): number | undefined {
  const [, amount = "", unit = ""] = PARTS.exec(text) ?? [];
  const number = amount === "" ? 1 : (NUMBERS[amount] ?? Number(amount));
  if (unit.startsWith("week")) return parseDuration(`${number * 7}d`);
  return parseDuration(`${number}${/^(ms|milli)/.test(unit) ? "ms" : unit.charAt(0)}`);
}

/** In words that `readDuration` reads back exactly. */
export function spellDuration(milliseconds: number): string {
  if (milliseconds % HOUR === 0) return count(milliseconds / HOUR, "hour");
  if (milliseconds % MINUTE === 0) return count(milliseconds / MINUTE, "minute");
  return milliseconds < SECOND ? formatDuration(milliseconds) : count(milliseconds / SECOND, "second");
}
