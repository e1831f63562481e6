import { randomUUID } from "node:crypto";
import { bindProof } from "../ledger/bind-proof.ts";
import type { Finding, Proof } from "../ledger/proof.ts";
import type { WindowRecord } from "../ledger/window.ts";
import { type WindowSite, writeWindow } from "../site.ts";

export type Origin = Partial<Pick<Proof, "nonce" | "producer">>;

/** Records what a verifier found. The caller holds the window's lock. */
export function prove(
  site: WindowSite,
  window: WindowRecord,
  instance: string,
  finding: Finding,
  { nonce = randomUUID(), producer = "pawl" }: Origin = {},
): void {
  writeWindow(site, [bindProof(window, instance, finding, { nonce, producer })]);
}
