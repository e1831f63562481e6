import { DAY, HOUR, MINUTE, SECOND } from "../core/duration.ts";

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

const UNITS = { d: DAY, h: HOUR, m: MINUTE, s: SECOND };

/** Exact and in one unit, as a person would type it. `formatDuration` gives `1h30m`, which cannot be read back. */
export function formatSpan(milliseconds: number): string {
  const [unit, size] = Object.entries(UNITS).find(([, each]) => milliseconds % each === 0) ?? ["ms", 1];
  return `${milliseconds / size}${unit}`;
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
