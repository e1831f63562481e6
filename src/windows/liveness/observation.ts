import type { Outcome } from "../../engine/state/run-record.ts";

/** Where the window stands, as its ledger says. */
export interface Standing {
  /** `doubted`: it goes on although its admission does not hold, as a dry run lets it. `suspended`: it was rolled back. */
  is: "waiting" | "admitted" | "doubted" | "suspended" | "closed";
  detail: string;
  startedAt?: number;
  ceilingAt?: number;
}

export type Posture =
  /** No runner has taken the run up since the window started. */
  | { is: "absent" }
  | { is: "running"; pid: number }
  /** Its runner left without a word, or was stopped by something other than the operator. */
  | { is: "dead"; detail: string }
  /** Its runner left to wait for a gate. */
  | { is: "gated" | "answered" }
  | { is: "succeeded" }
  /** It came to a named end, or the operator stopped it. Starting it again is the operator's choice. */
  | { is: "ended"; outcome: Outcome; summary: string };

export interface RunObservation {
  posture: Posture;
  attempt: number;
  /** When that attempt began. */
  startedAt?: number;
  /** The first task that is not settled. */
  nextTask?: string;
  /** The runner's own beat. Not a transcript's, since an agent goes on writing under a runner that has hung. */
  heartbeatAt?: number;
  /** What it waits for, such as "a check". */
  waitsFor?: string;
  /** When the oldest attempt that is still open began. */
  attemptAt?: number;
}

/** All that a sample is decided on. Only the server gathers it. */
export interface Observation {
  standing: Standing;
  run: RunObservation;
  /** Why a notice could not reach the window's audience. */
  obstacle?: string;
}
