import type { Charter } from "../charter/charter.ts";
import type { Occurrence } from "../charter/expand-duty.ts";
import type { Proof } from "./proof.ts";
import type { WindowRequest } from "./request.ts";

export const WINDOW_STATES = [
  "idle",
  "pre_start_gate",
  "start_blocked",
  "active_start",
  "active_mid_due",
  "active_mid_blocked",
  "active_mid_satisfied",
  "close_due",
  "close_blocked",
  "delivered_pending_post_live",
  "closed_clean",
  "closed_with_operator_waiver",
  "closed_failed",
  "rolled_back",
] as const;
export type WindowState = (typeof WINDOW_STATES)[number];

export const DUTY_STATUSES = [
  "pending",
  "satisfied",
  "failed",
  "blocked",
  "expired",
  "unknown",
  "open-unexecuted",
  "waived-for-debt",
  "waived-for-phase-transition",
] as const;
export type DutyStatus = (typeof DUTY_STATUSES)[number];

/** What stands in the way of a step. */
export interface Objection {
  code: "stale" | "unexecuted" | "unproved" | "admission" | "census" | "post-live" | "order" | "early";
  message: string;
  instance?: string;
}

export interface Admission {
  /** Of the sources, statuses, executors and proofs that it was decided on. */
  digest: string;
  objections: Objection[];
}

/** One go at a duty instance, journalled before it is made. */
export interface Try {
  at: number;
  /** The commit that it works on. */
  tip?: string;
  deliveries?: string[];
  gate?: string;
  /** Absent while it is under way, and after a crash. */
  endedAt?: number;
  /** Why it could not be made, which is not a failure of the duty. */
  fault?: string;
}

/** What has befallen one instance. Its times come from the charter, so an instance with no record is simply unproved. */
export interface InstanceRecord {
  status: DutyStatus;
  reason?: string;
  proofs: Proof[];
  tries: number;
  lastTry?: Try;
  /** Why it was last `blocked`. It stays while the next try is under way, which may meet the same fault. */
  block?: string;
}

export interface WindowOccurrence extends Occurrence {
  /** That of the run. */
  source: string;
  task: string;
  /** Where the target stood after it. */
  tip: string;
}

/** What identifies a window. */
export interface WindowFacts {
  id: string;
  agentId: string;
  scope: string;
  charter: Charter;
  target: string;
  /** Where the target stood when the charter was compiled. */
  base: string;
  /** Selects the lines that a recital asks for. */
  nonce: string;
  /** The fingerprint of the credential that may approve. */
  operator: string;
  /** The machine whose observations it holds. Absent in a simulation. */
  machine?: string;
}

export interface WindowRecord extends WindowFacts {
  state: WindowState;
  /** Why it is in this state. */
  summary: string;
  createdAt: number;
  movedAt: number;
  startedAt?: number;
  /** When the operator, or the end of its plan, cut its period short. */
  shortenedAt?: number;
  endedAt?: number;
  admission?: Admission;
  /** The digests of the charters that were in force before this one. */
  earlierCharters: string[];
  /** By duty: when a recompile added or changed it, or the operator had it tried afresh. */
  renewedAt: Record<string, number>;
  stale: string[];
  /** Each place that the target was seen to move to, in order. */
  moves: { tip: string; at: number }[];
  occurrences: WindowOccurrence[];
  requests: WindowRequest[];
  /** By gate: when it was answered. */
  answeredAt: Record<string, number>;
  repair?: { file: string; digest: string };
}

export interface Window extends WindowRecord {
  /** By instance. */
  records: Record<string, InstanceRecord>;
}

export const NO_RECORD: InstanceRecord = { status: "pending", proofs: [], tries: 0 };

export function isClosed(state: WindowState): boolean {
  return state.startsWith("closed_");
}

/** Whether its duties are being performed and its ticks run. */
export function isLive(state: WindowState): boolean {
  return state !== "idle" && state !== "rolled_back" && !isClosed(state);
}

export function isAtStartGate(state: WindowState): boolean {
  return state === "pre_start_gate" || state === "start_blocked";
}

/** Whether somebody should hear of it. A debt is known to the operator already. */
export function isTroubled(status: DutyStatus): boolean {
  return ["failed", "blocked", "expired", "unknown", "open-unexecuted"].includes(status);
}

/** The two dispositions with which a window may close. */
export function isDischarged(status: DutyStatus): boolean {
  return status === "satisfied" || status === "waived-for-phase-transition";
}

export function tipOf({ moves, base }: WindowRecord): string {
  return moves.at(-1)?.tip ?? base;
}

/** The outbox's scope for a window's notices, and the start of the source of each run that it gives the agent. */
export function scopeOf(window: string): string {
  return `window:${window}`;
}
