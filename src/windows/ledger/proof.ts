import type { Evidence } from "../../core/evidence.ts";
import type { Report } from "../../core/work.ts";
import type { EvidenceClass } from "../charter/duty.ts";

/** What a proof rests on, and so where it is looked up again. */
export type Basis =
  | { kind: "check"; commit: string; evidence: Evidence }
  /** A plan with nothing left to run has no `attempt`. */
  | { kind: "run"; run: string; attempt?: number; tip: string }
  /** The target moved between two commits that differ. */
  | { kind: "change"; from: string; to: string }
  /** On the target, a file came to have this content. */
  | { kind: "file"; commit: string; path: string; blob: string }
  | { kind: "delivery"; delivery: string }
  | { kind: "recital"; path: string; fileDigest: string; answer: Report }
  /** With a `tip`, it is void once the target has moved on. */
  | { kind: "gate"; gate: string; tip?: string }
  /** The commits between the two were searched. At `gate`, the operator spoke for those that Pawl did not land. */
  | { kind: "guard"; from: string; to: string; gate?: string };

/** What a verifier found. No caller supplies any of it. */
export interface Finding {
  basis: Basis;
  /** When the duty was performed, which may be before it was looked at. */
  at: number;
  passed: boolean;
  summary: string;
}

/** A finding, bound to one instance of one window. */
export interface Proof extends Finding {
  nonce: string;
  agentId: string;
  scope: string;
  window: string;
  instance: string;
  /** The digest of the charter in force, which covers its sources' hashes. */
  charter: string;
  producer: "pawl" | "caller";
  class: EvidenceClass;
  /** SHA-256 of the basis. */
  payloadHash: string;
}

/** A proof, looked up again. Its class is that of what was found this time. */
export type Requery = { holds: true; class: EvidenceClass } | { holds: false; reason: string };

export const CLASS_OF_BASIS: Record<Basis["kind"], EvidenceClass> = {
  check: "deterministic-replay",
  run: "deterministic-replay",
  change: "deterministic-replay",
  guard: "deterministic-replay",
  file: "content-bound-store-row",
  delivery: "content-bound-store-row",
  recital: "content-bound-store-row",
  gate: "verified-operator-approval",
};

/** The classes that stand in for each. It is a table and not a ladder: most stand only for themselves. */
const ALSO_MET_BY: Record<EvidenceClass, EvidenceClass[]> = {
  "native-local-store-presence": [],
  "content-bound-store-row": ["live-requeried-message", "replicated-export", "verified-operator-approval"],
  "live-requeried-message": ["verified-operator-approval"],
  "replicated-export": [],
  "verified-operator-approval": [],
  "runtime-registry-proof": [],
  "deterministic-replay": [],
};

export function meets(found: EvidenceClass, required: EvidenceClass): boolean {
  return found === required || ALSO_MET_BY[required].includes(found);
}
