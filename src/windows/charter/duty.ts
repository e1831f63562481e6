/** Where a sentence stands in its source. `start` and `end` are byte offsets; lines and columns count from 1. */
export interface Span {
  file: string;
  sha256: string;
  start: number;
  end: number;
  line: number;
  endLine: number;
  column: number;
}

/** The points of a window at which it can be held up. */
export type Moment = "pre-start" | "start" | "mid" | "close" | "post-live";
export type Phase = Moment | "continuous" | "cadence";

/** The runner is Pawl itself. */
export type Actor = "runner" | "agent" | "operator";

export type Form =
  "gate" | "cadence" | "deadline" | "trigger" | "invariant" | "prohibition" | "recital" | "approval";

/** A task's commit reached the target, or a task was quarantined. */
export type TriggerEvent = "landing" | "task-failure";

export type Timing =
  | { kind: "at"; moments: Moment[] }
  | { kind: "every"; everyMs: number }
  | { kind: "daily"; hour: number; minute: number; weekdaysOnly: boolean; timezone: string }
  /** Within of start is the window's first stretch, and within of close is its last. */
  | { kind: "within"; withinMs: number; of: "start" | "close" }
  | { kind: "by"; at: number }
  /** Without `withinMs`, each instance is due by the window's end. */
  | { kind: "after"; event: TriggerEvent; withinMs?: number }
  | { kind: "always" };

export type Verb = "run" | "write" | "commit" | "report" | "recite" | "approve" | "never-modify" | "attest";

/** What performs a duty and what proves it. Paths are relative to the repository's root, but for a plan's. */
export type Binding =
  /** Pawl runs the command, which must exit 0. When the actor is the agent, it is the check on the agent's work. */
  | { kind: "command"; command: string }
  /** Pawl runs the plan at this absolute path to a successful end. */
  | { kind: "plan"; path: string }
  /** The file's content changes within the instance's interval. */
  | { kind: "file"; path: string }
  /** A commit with a diff reaches the target within the instance's interval. */
  | { kind: "commit" }
  /** The outbox delivers a report to these sinks; with none named, to the configured ones. */
  | { kind: "report"; sinks: string[] }
  /** The agent answers a challenge drawn from the file. */
  | { kind: "recital"; path: string }
  /** The operator approves at a gate. */
  | { kind: "approval" }
  /** No landing may change a path that matches one of these globs. */
  | { kind: "guard"; paths: string[] }
  /** No program can tell, so the operator attests at a gate that the statement held. */
  | { kind: "attestation" };

export const EVIDENCE_CLASSES = [
  "native-local-store-presence",
  "content-bound-store-row",
  "live-requeried-message",
  "replicated-export",
  "verified-operator-approval",
  "runtime-registry-proof",
  "deterministic-replay",
] as const;
export type EvidenceClass = (typeof EVIDENCE_CLASSES)[number];

/** What an unresolved duty does. The first three guard an action; the rest open a remediation episode. */
export const FAILURE_ACTIONS = [
  "block-new-scope",
  "block-send",
  "block-completion",
  "record-debt",
  "repost",
  "correct",
  "review-scope",
] as const;
export type FailureAction = (typeof FAILURE_ACTIONS)[number];

export interface Duty {
  /** The explicit id, else a hash of the heading and the sentence: moving or rewrapping it changes nothing. */
  id: string;
  /** The sentence first, then any lead-in or binding comment that shaped it. */
  spans: [Span, ...Span[]];
  statement: string;
  phase: Phase;
  /** A core duty cannot be waived. */
  core: boolean;
  actor: Actor;
  form: Form;
  timing: Timing;
  /** How long after its due time an instance may still be proved on time. */
  graceMs: number;
  verb: Verb;
  binding: Binding;
  requiredEvidence: EvidenceClass;
  failureAction: FailureAction;
  /** `attested`: only a person's word proves it. `detect-only`: a breach is found afterwards, not prevented. */
  label?: "attested" | "detect-only";
  /** How plain words were tied to the repository, such as "the smoke test is `npm run smoke`". */
  resolutions: string[];
}
