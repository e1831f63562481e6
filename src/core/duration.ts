export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const UNITS: Record<string, number> = { ms: 1, s: SECOND, m: MINUTE, h: HOUR, d: DAY };

export const DURATION_FIX = "Write a number above zero and a unit, such as 500ms, 2s, 10m or 3h.";

/** Reads `500ms`, `2s`, `10m`, `3h` or `7d` as milliseconds. */
export function parseDuration(text: string): number | undefined {
  const [, amount, unit = ""] =
    /^(\d+(?:\.\d+)?)\s*([a-z]+)$/.exec(text.normalize("NFKC").trim().toLowerCase()) ?? [];
  const milliseconds = Number(amount) * (UNITS[unit] ?? Number.NaN);
  return milliseconds > 0 && Number.isFinite(milliseconds) ? Math.ceil(milliseconds) : undefined;
}

export function formatDuration(milliseconds: number): string {
  if (milliseconds < SECOND) return `${Math.max(0, Math.round(milliseconds))}ms`;
  if (milliseconds < MINUTE) return `${Number((milliseconds / SECOND).toFixed(1))}s`;
  if (milliseconds < HOUR) return formatInTwoUnits(milliseconds / SECOND, "m", "s");
  return formatInTwoUnits(milliseconds / MINUTE, "h", "m");
}

function formatInTwoUnits(smallUnits: number, large: string, small: string): string {
  const rest = Math.floor(smallUnits % 60);
  return `${Math.floor(smallUnits / 60)}${large}${rest === 0 ? "" : `${rest}${small}`}`;
}

/** The pause after `tries` tries in a row: `firstMs`, then twice as long each time, up to `longestMs`. */
export function backOff(tries: number, firstMs: number, longestMs: number): number {
  return Math.min(firstMs * 2 ** (tries - 1), longestMs);
}
