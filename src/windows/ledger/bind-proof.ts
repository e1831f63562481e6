import { sha256 } from "../../core/digest.ts";
import type { WindowEvent } from "./events.ts";
import { type Basis, CLASS_OF_BASIS, type Finding, type Proof } from "./proof.ts";
import type { WindowRecord } from "./window.ts";

/** The only way in which a proof is made. Its class follows from its basis. */
export function bindProof(
  { id, agentId, scope, charter }: WindowRecord,
  instance: string,
  finding: Finding,
  { nonce, producer }: Pick<Proof, "nonce" | "producer">,
): WindowEvent {
  const binding = { nonce, producer, agentId, scope, window: id, instance, charter: charter.digest };
  const seal = { class: CLASS_OF_BASIS[finding.basis.kind], payloadHash: hashBasis(finding.basis) };
  return { type: "duty.proved", id: instance, proof: { ...finding, ...binding, ...seal } };
}

export function hashBasis(basis: Basis): string {
  // Not a check's command, which the journal may mask.
  const payload =
    basis.kind === "check" ? { ...basis, evidence: { ...basis.evidence, check: undefined } } : basis;
  return sha256(JSON.stringify(payload));
}
