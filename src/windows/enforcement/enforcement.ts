import type { Places } from "../../config/places.ts";
import type { Journal } from "../../journal/journal.ts";
import type { EvidenceClass, FailureAction, Phase } from "../charter/duty.ts";

export const MODES = ["off", "dry-run", "enforced"] as const;
export type Mode = (typeof MODES)[number];

/** The journal holds the audit, and the operator's folder holds the key that signs it. */
export interface Plane {
  journal: Journal;
  places: Places;
}

/** A landing is not among them: a "never modify" duty stops it in every mode. */
export type GuardedAction = "start" | "new-scope" | "send" | "completion" | "close";

/** The raw facts of one duty instance. It has no status, since the adjudicator must work that out by itself. */
export interface InstanceFacts {
  id: string;
  phase: Phase;
  core: boolean;
  failureAction: FailureAction;
  requiredEvidence: EvidenceClass;
  eligibleAt: number;
  dueAt: number;
  graceMs: number;
  /** It must hold throughout, so that one failure outweighs any pass. */
  isStanding: boolean;
  /** `passed` is false for a failure, such as exit code 1. One that was not found when queried again has no class. */
  proofs: { class?: EvidenceClass; at: number; passed: boolean }[];
  /** The permit of a valid waiver. */
  waiver?: "debt" | "phase-transition";
  hasExecutor: boolean;
  /** The last try at it could not be made. */
  hasFault: boolean;
}

/** What the ledger decided at a guarded action, and the facts that it decided on. */
export interface GuardDecision {
  window: string;
  action: GuardedAction;
  wouldBlock: boolean;
  /** Every instance of the window. */
  instances: InstanceFacts[];
}
