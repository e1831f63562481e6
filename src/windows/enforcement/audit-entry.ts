import type { GuardedAction, Mode } from "./enforcement.ts";

export const FAULTS = ["dry-run-expired", "audit-tampered", "evidence-changed", "other-machine"] as const;

/** What the operator must hear of. All but an expiry are why the mode is not the one that they last chose. */
export interface Fault {
  code: (typeof FAULTS)[number];
  message: string;
}

export const VERDICTS = ["true-block", "true-pass", "false-block", "false-pass", "unadjudicated"] as const;
export type Verdict = (typeof VERDICTS)[number];

/** One guarded action. `id` is its window's. */
export interface Row {
  kind: "row";
  id: string;
  action: GuardedAction;
  wouldBlock: boolean;
  verdict: Verdict;
  /** A few of the instances that the adjudicator found in the way. */
  witnesses: { id: string }[];
  /** A digest of the ids of all the instances that it was decided on. */
  census: string;
  /** The instance whose proof was left out on purpose. */
  omitted?: { id: string };
}

/** A window that went from its start to its close, and would not have with one proof fewer. */
export interface LifeCycle {
  origin: "synthetic" | "real";
  id: string;
  digest: string;
  instances: number;
  omissionsBlocked: number;
}

export interface Report {
  kind: "report";
  digest: string;
  lifeCycles: LifeCycle[];
  rows: number;
}

export type Content =
  /** A change to `off` or `dry-run` starts a new chain: what was audited before it no longer counts. */
  | { kind: "mode"; mode: Mode; fault?: Fault; report?: string }
  | Row
  /** The operator was told that this dry run has expired. */
  | { kind: "reminder" }
  | { kind: "simulation"; lifeCycle: LifeCycle }
  | Report;

export type Entry = Content & {
  /** It only ever grows, across chains too. */
  number: number;
  at: number;
  machine: string;
};

export interface AuditEvent {
  type: "enforcement.recorded";
  entry: Entry;
  /** Of this entry and of all before it in its chain, with their signatures. */
  hash: string;
  signature: string;
}

export const AUDIT_STREAM = "enforcement";

export function startsChain(content: Content): boolean {
  return content.kind === "mode" && content.mode !== "enforced";
}
