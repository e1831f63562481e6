import { formatDuration, HOUR } from "../core/duration.ts";

export type Schedule =
  | { kind: "interval"; everyMs: number }
  | { kind: "cron"; pattern: string; zone: string }
  | ({ kind: "adaptive" } & AdaptiveBounds);

export interface AdaptiveBounds {
  startMs: number;
  minMs: number;
  maxMs: number;
  /** Each wait is moved by up to this much, either way. */
  jitterMs: number;
}

const DAY = 24 * HOUR;

/** Like `formatDuration`, but whole days read as days. */
export function formatSpan(milliseconds: number): string {
  const isDays = milliseconds >= DAY && milliseconds % DAY === 0;
  return isDays ? `${milliseconds / DAY}d` : formatDuration(milliseconds);
}

export function describeSchedule(schedule: Schedule): string {
  switch (schedule.kind) {
    case "interval":
      return `every ${formatSpan(schedule.everyMs)}`;
    case "cron":
      return `at "${schedule.pattern}" in ${schedule.zone}`;
    case "adaptive":
      return `adaptively, every ${formatSpan(schedule.minMs)} to ${formatSpan(schedule.maxMs)}`;
  }
}
