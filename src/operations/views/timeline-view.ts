import * as z from "zod";
import { type AttemptView, attemptView } from "./attempt-view.ts";

const extent = { left: z.number(), width: z.number() };

/** `left` and `width` are shares of the whole axis, from 0 to 1. */
export const timelineView = z.object({
  from: z.number(),
  to: z.number(),
  slots: z.number(),
  attempts: z.array(attemptView.extend(extent)),
  /** Long stretches in which no agent worked, which the axis shortens. */
  pauses: z.array(z.object({ ...extent, durationMs: z.number() })),
});

export type TimelineView = z.output<typeof timelineView>;

// Of the time in which some agent worked.
const LONGEST_PAUSE_SHARE = 0.25;
const SHORTENED_PAUSE_SHARE = 0.06;

/** The attempts must be in the order that they started. */
export function layOutTimeline(attempts: AttemptView[], now: number): TimelineView {
  const from = attempts[0]?.startedAt ?? now;
  let to = from;
  const idleBefore = attempts.map(({ startedAt, endedAt = now }) => {
    const idle = Math.max(0, startedAt - to);
    to = Math.max(to, endedAt);
    return idle;
  });
  const busy = Math.max(1, to - from - idleBefore.reduce((sum, idle) => sum + idle, 0));

  let cut = 0;
  const pauses: TimelineView["pauses"] = [];
  const placed = attempts.map((attempt, index) => {
    const idle = idleBefore[index] ?? 0;
    if (idle > busy * LONGEST_PAUSE_SHARE) {
      const width = busy * SHORTENED_PAUSE_SHARE;
      pauses.push({ left: attempt.startedAt - idle - from - cut, width, durationMs: idle });
      cut += idle - width;
    }
    const width = Math.max(0, (attempt.endedAt ?? now) - attempt.startedAt);
    return { ...attempt, left: attempt.startedAt - from - cut, width };
  });

  const length = Math.max(1, to - from - cut);
  const share = (time: number): number => Number((time / length).toFixed(5));
  const scale = <T extends { left: number; width: number }>(each: T): T => ({
    ...each,
    left: share(each.left),
    width: share(each.width),
  });
  const slots = attempts.reduce((most, { slot }) => Math.max(most, slot), 0);
  return { from, to, slots, attempts: placed.map(scale), pauses: pauses.map(scale) };
}
