/** How a tick ended. It describes the tick, never the ticket that the tick worked on. */
export const OUTCOMES = [
  "nothing-needed",
  "candidate-proposed",
  "change-proved",
  "approval-requested",
  "recovery-required",
  "policy-obsolete",
] as const;

export type Outcome = (typeof OUTCOMES)[number];

/** A ticket, gate, run or commit that a tick points to. */
export interface Ref {
  kind: "item" | "gate" | "run" | "commit";
  /** As a person writes it, such as `#12`. */
  id: string;
  url?: string;
  /** The ticket's own state, such as `blocked`. */
  state?: string;
}
