import { HOUR, MINUTE } from "../core/duration.ts";
import type { AdaptiveBounds } from "./schedule.ts";

export const DEFAULT_ADAPTIVE: AdaptiveBounds = {
  startMs: 10 * MINUTE,
  minMs: MINUTE,
  maxMs: 4 * HOUR,
  jitterMs: 0,
};

/** How a tick went, as far as the pace of the next is concerned. */
export type Pulse = "backlog" | "worked" | "empty" | "failed" | "gated" | "busy";

const FACTORS: Record<Pulse, number> = { backlog: 0.5, worked: 1, empty: 2, failed: 2, gated: 3, busy: 1 };
const DURATION_FLOOR = 1.25;
const BUSY_FLOOR_MS = 10 * MINUTE;

/** The wait after a tick, from the wait before it. The bounds have the last word. */
export function adaptInterval(
  { startMs, minMs, maxMs }: AdaptiveBounds,
  previousMs: number | undefined,
  { pulse, durationMs }: { pulse: Pulse; durationMs: number },
): number {
  const scaledMs = (previousMs ?? startMs) * FACTORS[pulse];
  const floorMs = Math.max(minMs, durationMs * DURATION_FLOOR, pulse === "busy" ? BUSY_FLOOR_MS : 0);
  return Math.round(Math.min(maxMs, Math.max(floorMs, scaledMs)));
}

/** `random` is from 0 to 1. Jitter moves one wait, and is not carried into the next. */
export function addJitter({ minMs, jitterMs }: AdaptiveBounds, intervalMs: number, random: number): number {
  return Math.max(minMs, Math.round(intervalMs + (2 * random - 1) * jitterMs));
}
