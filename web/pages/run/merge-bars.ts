import type { TimelineView } from "../../../src/operations/views/attempt-view.ts";

/** An attempt, with how many more that follow it are drawn as part of it. */
export type Bar = TimelineView["attempts"][number] & { more: number };

// Shares of the axis. A thinner bar could not hold a mark, and a narrower gap would hardly show.
const THIN = 0.02;
const GAP = 0.01;

/** Joins one slot's thin, uneventful attempts, so that a large run's failures and repairs stand out among few bars. */
export function mergeBars(attempts: TimelineView["attempts"]): Bar[] {
  const bars: Bar[] = [];
  let open: Bar | undefined;
  for (const attempt of attempts) {
    const { action, result, left, width, endedAt } = attempt;
    const isPlain = action === "start" && result === "accepted" && width < THIN;
    if (isPlain && open !== undefined && left - open.left - open.width < GAP) {
      Object.assign(open, { more: open.more + 1, width: left + width - open.left, endedAt });
      continue;
    }
    const bar = { ...attempt, more: 0 };
    bars.push(bar);
    open = isPlain ? bar : undefined;
  }
  return bars;
}
