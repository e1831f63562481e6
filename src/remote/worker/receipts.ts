import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runFolder } from "../../config/places.ts";
import { sha256 } from "../../core/digest.ts";
import { MINUTE } from "../../core/duration.ts";
import { listFolder } from "../../process/files.ts";
import { ABANDONED } from "../protocol.ts";
import { claimantOfWorker, type Station } from "./station.ts";

// The SDK sends a reply after the activity returns, and does not say when it has arrived.
const REPLY_MS = MINUTE;

/** Keeps an activity's token on disk, for the next start should this process die. Call the result when it ends. */
export function keepReceipt(station: Station, taskToken: Uint8Array): () => void {
  const folder = receiptsFolderOf(station);
  const file = join(folder, sha256(Buffer.from(taskToken)));
  mkdirSync(folder, { recursive: true });
  writeFileSync(file, taskToken);
  return () => setTimeout(() => rmSync(file, { force: true }), REPLY_MS).unref();
}

/** Hands back what this worker had when it died, so that nobody waits out `lostAfter` for it. */
export async function returnAbandoned(station: Station): Promise<void> {
  const { server, name: identity, stop } = station;
  const folder = receiptsFolderOf(station);
  const failure = { message: ABANDONED, applicationFailureInfo: {} };
  for (const file of listFolder(folder).map((name) => join(folder, name))) {
    const request = { namespace: server.link.namespace, identity, taskToken: readFileSync(file), failure };
    try {
      await server.ask(({ workflowService }) => workflowService.respondActivityTaskFailed(request));
    } catch {
      // Temporal refuses the token of a try that is over, or of another server's.
      if (stop.aborted) return;
    }
    rmSync(file);
  }
}

function receiptsFolderOf({ places, name }: Station): string {
  return join(runFolder(places, claimantOfWorker(name)), "receipts");
}
