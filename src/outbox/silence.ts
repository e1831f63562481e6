import type { SinkConfig } from "../config/sink-schema.ts";
import { readCron } from "../schedules/cron.ts";

/** The ways in which a sink that works can still tell nobody. */
export type Silence = Pick<SinkConfig, "muted" | "dryRun" | "quietHours">;

/** Why its notices are dropped, if they are. */
export function describeSuppression({ muted, dryRun }: Silence): string | undefined {
  if (muted) return "is muted";
  return dryRun ? "is a dry run" : undefined;
}

/** When the quiet hours that are under way end. Notices wait for that. */
export function findQuietEnd(silence: Silence, now: number): number | undefined {
  return listQuietHours(silence, now, now)[0]?.until;
}

/** The quiet hours that touch a stretch of time. */
export function listQuietHours(
  { quietHours }: Silence,
  from: number,
  to: number,
): { from: number; until: number }[] {
  if (quietHours === undefined) return [];
  const nextStart = readCron({ pattern: quietHours.starts, zone: quietHours.zone });
  const nextEnd = readCron({ pattern: quietHours.ends, zone: quietHours.zone });
  const spans: { from: number; until: number }[] = [];
  for (let time = from; time <= to; ) {
    const until = nextEnd(time) ?? Number.POSITIVE_INFINITY;
    const start = nextStart(time) ?? until;
    // An end that comes before the next start is that of hours which have begun.
    const span = { from: start < until ? start : time, until };
    if (span.from <= to) spans.push(span);
    time = until;
  }
  return spans;
}
