import type { Facts } from "../ledger/facts.ts";
import type { Window } from "../ledger/window.ts";

/** A world in which every executor runs and every stored proof is found again, so that only an omission can block. */
export function imagineFacts({ records, requests }: Window, now: number): Facts {
  const proofs = Object.values(records).flatMap((record) => record.proofs);
  return {
    now,
    stale: [],
    driver: { name: "simulation", heartbeatAt: now },
    paths: {},
    retries: {},
    asked: [],
    requeries: Object.fromEntries(proofs.map((proof) => [proof.nonce, { holds: true, class: proof.class }])),
    approvals: requests.map(({ digest }) => digest),
    admissionIssues: [],
  };
}
