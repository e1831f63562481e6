/** ISO 8601, in UTC. */
export function formatIso(time: number): string {
  return new Date(time).toISOString();
}

/** The same, to the second. */
export function formatTime(time: number): string {
  return formatIso(time).replace(/\.\d+/, "");
}

/** A time zone's canonical name, if it is one. With no name, the machine's own. */
export function resolveZone(timeZone?: string): string | undefined {
  try {
    return new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
  } catch {
    return undefined;
  }
}
