import { randomUUID } from "node:crypto";
import { digestOf } from "../../core/digest.ts";
import { formatIso } from "../../core/time.ts";
import { askOperator } from "../duties/window-gates.ts";
import { expiresAt } from "../ledger/period.ts";
import { digestOfPayload, type Payload, type Terms, type WindowRequest } from "../ledger/request.ts";
import type { WindowRecord } from "../ledger/window.ts";
import { type WindowSite, writeWindow } from "../site.ts";

interface Asking {
  terms: Terms;
  reason: string;
  question: string;
  detail: string[];
  effect: string;
  /** Absent: it lasts as long as the window can. */
  expiresIn?: number;
}

/** Draws up a request, and asks the operator about its digest. The caller holds the window's lock. */
export function makeRequest(site: WindowSite, window: WindowRecord, asking: Asking): WindowRequest {
  const { terms, reason, question, detail, effect, expiresIn } = asking;
  const createdAt = site.now();
  const nonce = randomUUID();
  const payload: Payload = {
    ...terms,
    id: `q${digestOf([nonce], 7)}`,
    reason,
    agentId: window.agentId,
    scope: window.scope,
    window: window.id,
    nonce,
    nonTransferable: true,
    createdAt,
    expiresAt: expiresIn
      ? createdAt + expiresIn
      : expiresAt({ ...window, startedAt: window.startedAt ?? expiresAt(window) }),
  };
  // Of what the journal will hold, in which a secret is masked.
  const digest = digestOfPayload(JSON.parse(site.router.mask(JSON.stringify(payload))));
  return site.journal.transaction(() => {
    const gate = askOperator(site, window, {
      kind: `window-${terms.kind}`,
      content: [digest],
      question,
      detail: [
        ...detail,
        `Reason: ${reason}`,
        `Expires: ${formatIso(payload.expiresAt)}`,
        `Digest: ${digest}`,
      ].join("\n"),
      onApprove: effect,
      onReject: "nothing changes",
    });
    const request: WindowRequest = { payload, digest, gate, state: "open" };
    writeWindow(site, [{ type: "window.requested", request }], createdAt);
    return request;
  });
}
