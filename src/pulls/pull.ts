import type { TaskSpec } from "../core/contract.ts";
import type { Problem } from "../core/errors.ts";
import type { Audience } from "../outbox/notice.ts";
import type { Sighting } from "../trackers/github/pull-requests.ts";

/** What the user asked for. Without one, nothing is pushed. */
export interface PullOrder {
  /** The remote's branch that it is to be merged into, and the one that is pushed. */
  base: string;
  branch: string;
  title: string;
  /** The tracker's item that it is for, such as `#12`. */
  item?: string;
  /** What a revision runs with. */
  flags: Record<string, unknown>;
  queue?: string;
  planPath?: string;
  protect?: string[];
  confirmsActions?: boolean;
  notices?: { scope: string; audience: Audience };
}

/** What a way in says of its pull request. The rest of the order comes from the run. */
export type PullWish = Pick<PullOrder, "base" | "flags"> & Partial<PullOrder>;

export interface Landing {
  target: string;
  /** Absent unless the user asked for a pull request. */
  pull?: PullWish;
  warnings: string[];
}

/**
 * - `building`: the run has not finished. `waiting`: it waits on a gate.
 * - `checking`: CI has not finished, or Pawl has a step to take.
 * - `ready`: all that is left is for a person to merge it.
 * - `stuck`: it needs a person, for the reason given.
 * - `empty`: the run changed nothing.
 */
export const PULL_STATES = [
  "building",
  "waiting",
  "checking",
  "ready",
  "stuck",
  "merged",
  "closed",
  "empty",
] as const;

type PullState = (typeof PULL_STATES)[number];

export interface Standing {
  state: PullState;
  /** One plain line. */
  summary: string;
  next?: string;
}

/** A commit on which the run's checks passed. */
export interface Verified {
  commit: string;
  /** The base's commit that it was built on. */
  base: string;
  isUnverified: boolean;
}

export interface Obstacle extends Problem {
  /** Absent: it stays until GitHub shows a change, or the user asks again. */
  retryAt?: number;
}

export type PullEvent =
  /** `dropped` are the revisions that failed. Run attempts up to `afterAttempt` came before this. */
  | { type: "pull.ordered"; order: PullOrder; afterAttempt: number; dropped: string[] }
  | { type: "pull.reworking"; revision?: TaskSpec; afterAttempt: number; dropped: string[] }
  | { type: "pull.pushing"; commit: string }
  | { type: "pull.pushed"; head: Verified }
  /** The verified commit has the tree of its base. */
  | { type: "pull.emptied"; commit: string }
  | { type: "pull.describing"; commit: string }
  | { type: "pull.described"; commit: string; number: number; url: string }
  | { type: "pull.sighted"; sighting: Sighting }
  | { type: "pull.merging"; commit: string }
  /** `isRaced`: the base moved in the moment of the merge, so the merged tree is not the one that was verified. */
  | { type: "pull.merged"; commit: string; isRaced: boolean }
  | { type: "pull.blocked"; obstacle?: Obstacle }
  | { type: "pull.stood"; standing: Standing };

/** One run's way to the remote. */
export interface Pull extends PullOrder {
  run: string;
  afterAttempt: number;
  /** Whether it is Pawl, and not the user's command, that starts the run attempts after `afterAttempt`. */
  isReworking: boolean;
  /** The tasks that mend failed CI, which the run has beside its own. */
  revisions: TaskSpec[];
  /** How many there have ever been. */
  rounds: number;
  /** Since the latest order: the heads that had a revision, and how often it was built again on a moved base. */
  revised: string[];
  rebuilds: number;
  /** Every commit that Pawl has begun to push. It overwrites no other. */
  offered: string[];
  head?: Verified & { at: number };
  emptied?: string;
  /** The head whose evidence the pull request shows. */
  described?: string;
  number?: number;
  url?: string;
  /** `at` is when its checks last changed. */
  sighting?: Sighting & { at: number };
  isRaced?: boolean;
  obstacle?: Obstacle;
  standing: Standing;
  updatedAt: number;
}

export function hasEnded({ standing: { state } }: Pull): boolean {
  return state === "merged" || state === "closed" || state === "empty";
}

export const REVISION_PREFIX = "mend-ci-";

export function isSameStanding(a: Standing, b: Standing): boolean {
  return a.state === b.state && a.summary === b.summary;
}
