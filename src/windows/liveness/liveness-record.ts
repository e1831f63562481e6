import type { AuthoritySettings } from "../authority-settings.ts";

/** The identities that a registration fixes for good. */
export interface Binding {
  window: string;
  topic: string;
  /** The plan's run. */
  run: string;
  /** This life cycle of the window. */
  lifecycleRun: string;
  executor: string;
}

/** `resting`: the run has succeeded, or has left to wait for a gate's answer. The last three are final. */
export const LIVENESS_STATES = [
  "preparing",
  "active",
  "resting",
  "at-risk",
  "stalled",
  "failed",
  "closed",
] as const;
type LivenessState = (typeof LIVENESS_STATES)[number];

export const PREDICATES = ["executor", "heartbeat", "delivery", "work", "admission"] as const;
export type Predicates = Record<(typeof PREDICATES)[number], { holds: boolean; detail: string }>;

export interface Sample {
  number: number;
  state: LivenessState;
  reason: string;
  predicates: Predicates;
  /** Why no new receipt is to be expected: the run waits, or an agent is within its time. */
  excuse?: "waiting" | "working";
  /** Whether the time that a recovery may take is running. */
  isLapse: boolean;
  ceilingAt?: number;
  /** Of this sample and the one before it. */
  hash: string;
}

export interface WorkReceipt {
  sequence: number;
  task: string;
  kind: "commit" | "snapshot" | "file";
  artifact: string;
  digest: string;
  at: number;
}

export interface Recovery {
  /** A `resume` follows a gate's answer, and costs nothing. */
  kind: "restart" | "resume";
  /** The first task that is not done. */
  task?: string;
  /** The run attempt that it follows. */
  afterAttempt: number;
  at: number;
  state: "intended" | "started" | "refused" | "recovered";
  fault?: string;
}

interface Counts {
  samples: number;
  receipts: number;
  recoveries: number;
  /** Samples that said `active` while a predicate did not hold. */
  falseActive: number;
}

export interface Snapshot extends Counts {
  state: LivenessState;
  reason: string;
  at: number;
  /** The last sample's hash. */
  head: string;
  publicKey: string;
  signature: string;
}

export interface LivenessRecord extends Binding {
  machine: string;
  /** As they were at registration, so that an edit of the config cannot loosen them. */
  limits: AuthoritySettings["liveness"];
  registeredAt: number;
  activatedAt?: number;
  sample?: Sample & { at: number };
  counts: Counts;
  /** The latest receipt or wait. */
  progressAt?: number;
  /** When an agent was last seen within its time. */
  workingAt?: number;
  healthySince?: number;
  lapsedSince?: number;
  receipt?: WorkReceipt;
  recovery?: Recovery;
  isRecoverySpent: boolean;
  snapshot?: Snapshot;
}

export type LivenessEvent =
  | ({ type: "liveness.registered"; binding: Binding } & Pick<LivenessRecord, "machine" | "limits">)
  | { type: "liveness.sampled"; sample: Sample }
  | { type: "liveness.receipted"; receipt: WorkReceipt }
  /** The intent, and then each result. */
  | { type: "liveness.recovering"; recovery: Recovery }
  | { type: "liveness.replenished" }
  | { type: "liveness.frozen"; snapshot: Snapshot };

export const LIVENESS_PREFIX = "liveness:";

export function livenessStreamOf(window: string): string {
  return LIVENESS_PREFIX + window;
}

/** Whoever holds the run's lock. */
export function executorOf(run: string): string {
  return `runner:${run}`;
}

export function stateOf({ sample }: LivenessRecord): LivenessState {
  return sample?.state ?? "preparing";
}

export function isHealthy(state: LivenessState): boolean {
  return state === "active" || state === "resting";
}

export function isFinal(state: LivenessState): boolean {
  return state === "stalled" || state === "failed" || state === "closed";
}

export function isFalseActive({ state, predicates }: Sample): boolean {
  return state === "active" && PREDICATES.some((name) => !predicates[name].holds);
}
