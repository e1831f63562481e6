interface Span {
  slot: number;
  startedAt: number;
  endedAt?: number;
}

/** Shares of the whole axis, from 0 to 1. */
export interface Extent {
  left: number;
  width: number;
}

export interface Timeline<Attempt> {
  from: number;
  to: number;
  slots: number;
  attempts: (Attempt & Extent)[];
  /** Long stretches in which no agent worked, which the axis shortens. */
  pauses: (Extent & { durationMs: number })[];
}

// Of the time in which some agent worked.
const LONGEST_PAUSE_SHARE = 0.25;
const SHORTENED_PAUSE_SHARE = 0.06;

/** The attempts must be in the order that they started. */
export function layOutTimeline<Attempt extends Span>(attempts: Attempt[], now: number): Timeline<Attempt> {
  const from = attempts[0]?.startedAt ?? now;
  let to = from;
  const idleBefore = attempts.map(({ startedAt, endedAt = now }) => {
    const idle = Math.max(0, startedAt - to);
    to = Math.max(to, endedAt);
    return idle;
  });
  const busy = Math.max(1, to - from - idleBefore.reduce((sum, idle) => sum + idle, 0));

  let cut = 0;
  const pauses: Timeline<Attempt>["pauses"] = [];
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
  const scale = <T extends Extent>(each: T): T => ({
    ...each,
    left: share(each.left),
    width: share(each.width),
  });
  const slots = attempts.reduce((most, { slot }) => Math.max(most, slot), 0);
  return { from, to, slots, attempts: placed.map(scale), pauses: pauses.map(scale) };
}
