import { InputError } from "../../core/errors.ts";
import type { Authority } from "../authority.ts";
import type { Artifact } from "./find-artifacts.ts";
import { type LivenessEvent, livenessStreamOf, type WorkReceipt } from "./liveness-record.ts";
import { isReceipted } from "./liveness-store.ts";
import { findLiveness, refuseIfFrozen } from "./register-run.ts";

/** Numbers and stores a receipt for an artifact that the server has hashed. The same content never earns two. */
export function mintReceipt(authority: Authority, window: string, artifact: Artifact): WorkReceipt {
  const { journal } = authority;
  return journal.transaction(() => {
    const record = findLiveness(authority, window);
    refuseIfFrozen(record);
    if (isReceipted(journal, window, artifact.digest)) {
      const message = `${artifact.artifact} has a receipt already, for this same content.`;
      throw new InputError({ message, fix: "Name work that is new." }, "refused");
    }
    const receipt = { ...artifact, sequence: record.counts.receipts + 1, at: authority.now() };
    journal.append<LivenessEvent>(
      livenessStreamOf(window),
      [{ type: "liveness.receipted", receipt }],
      receipt.at,
    );
    return receipt;
  });
}
