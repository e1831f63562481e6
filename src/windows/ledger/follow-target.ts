import type { Instance } from "../charter/expand-duty.ts";
import { deadlineOf, isStanding } from "./instances.ts";
import { patienceOf } from "./period.ts";
import type { Proof } from "./proof.ts";
import { tipOf, type WindowRecord } from "./window.ts";

/**
 * A window closes on one commit, and its closing checks and searches must be of that commit. If the target moves after
 * one has passed, the instance is owed again, with as long for it as the window waits. `current` is what still counts.
 */
export function followTarget(
  window: WindowRecord,
  instance: Instance,
  proofs: Proof[],
): { instance: Instance; current: Proof[] } {
  const isOfFinalTree = instance.phase === "close" || isStanding(instance.duty);
  const first = isOfFinalTree ? proofs.find((proof) => proof.passed && commitOf(proof)) : undefined;
  // A miss stays missed.
  if (first === undefined || first.at > deadlineOf(instance)) return { instance, current: proofs };

  const outdated = proofs.findLastIndex((proof) => proof.passed && commitOf(proof) !== tipOf(window));
  const isBreach = ({ passed }: Proof): boolean => !passed && isStanding(instance.duty);
  return {
    instance: { ...instance, graceMs: Math.max(instance.graceMs, patienceOf(window)) },
    current: proofs.filter((proof, index) => index > outdated || isBreach(proof)),
  };
}

function commitOf({ basis }: Proof): string | undefined {
  if (basis.kind === "check") return basis.commit;
  return basis.kind === "guard" ? basis.to : undefined;
}
