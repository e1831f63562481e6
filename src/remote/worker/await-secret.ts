import { addAbortListener } from "node:events";
import type { AttemptOrder } from "../../engine/executor.ts";
import { storeSecret } from "../../gates/secret-store.ts";
import { createRecipient } from "../sealing.ts";
import type { Assignment } from "./assignment.ts";
import type { Station } from "./station.ts";

// Matches no stored secret, so the attempt ends as it does when a local secret is gone.
const MISSING = { salt: "missing", hash: "" };

/** Asks for the operator's secret answer in its heartbeats, and keeps it as this machine's own answers are kept. */
export async function awaitSecret(
  { confidants, places }: Station,
  { id, news, signal }: Assignment<unknown>,
): Promise<AttemptOrder["secret"]> {
  const recipient = createRecipient();
  news.publicKey = recipient.publicKey;
  const sealed = await new Promise<string | null>((resolve) => {
    confidants.set(id, resolve);
    addAbortListener(signal, () => resolve(null));
  });
  confidants.delete(id);
  news.publicKey = undefined;
  return { run: id, sealed: sealed === null ? MISSING : storeSecret(places, id, recipient.open(sealed)) };
}
