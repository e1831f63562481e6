import type { SensitiveAction } from "./action-classes.ts";

export type FailureKind =
  | "agent-idle"
  | "agent-timeout"
  | "agent-crash"
  | "worker-lost"
  | "check-failed"
  | "check-timeout"
  | "hook-failed"
  | "no-change"
  | "weakened-check"
  | "review-refused"
  | "guard-refused"
  | "regression"
  | "empty-report"
  | "changes-requested"
  | "conflict"
  | "rate-limited"
  | "provider-unavailable"
  | "auth"
  | "permission"
  | "budget"
  | "needs-input"
  | "needs-secret"
  | "needs-approval"
  | "needs-confirmation"
  | "setup-failed"
  | "check-unrunnable"
  | "check-blocked"
  | "review-unavailable"
  | "branch-diverged";

/** Why a judgement did not accept an attempt. */
export interface Failure {
  kind: FailureKind;
  /** One plain line. */
  message: string;
  /** The evidence, such as the end of a check's output. It goes into the repair's prompt. */
  detail?: string;
  /** For a failure that opens a gate: what the operator can do. */
  fix?: string;
  /** For a conflict: the files. */
  paths?: string[];
  /** For a provider's failure: which provider, and when its limit lifts. */
  provider?: string;
  resetsAt?: number;
  /** For a confirmation: the commands that need it. */
  actions?: SensitiveAction[];
  /** The work itself is not at fault: once the cause is gone it is judged again, with no new attempt. */
  rejudge?: boolean;
}

export type Repair = "resume" | "revise" | "resolve-conflict" | "redo-task";

/** Why an attempt starts. */
export type Action = "start" | Repair;
