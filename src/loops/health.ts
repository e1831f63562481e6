/** Worst first. `paused` and `unproven` loops are not scheduled: by choice, or until a manual tick has passed. */
export const HEALTHS = ["failing", "stale", "drifted", "unproven", "paused", "healthy"] as const;

export type Health = (typeof HEALTHS)[number];

export const VERDICTS = ["attention-needed", "partial", "healthy"] as const;

export type FleetVerdict = (typeof VERDICTS)[number];
