import { InputError } from "../../core/errors.ts";
import { answerGate } from "../../gates/answer-gate.ts";
import type { Operator } from "../../gates/operator.ts";
import { findStaleSources } from "../charter/find-stale-sources.ts";
import { withdrawGate } from "../duties/window-gates.ts";
import { listInstances } from "../ledger/instances.ts";
import { digestOfPayload, type Terms, type WindowRequest } from "../ledger/request.ts";
import { isLive, type Window } from "../ledger/window.ts";
import { readAnswerOf } from "../observe/requery-proof.ts";
import { loadRecord, loadWindow, type WindowSite, writeWindow } from "../site.ts";
import { announce } from "../speak-up.ts";
import { adoptCharter, vetRecompile } from "./recompile.ts";
import { vetWaiver } from "./request-waiver.ts";

/** Applies each request that the operator has approved, once. The caller holds the window's lock. */
export function settleRequests(site: WindowSite): void {
  for (const request of loadRecord(site).requests.filter(({ state }) => state === "open"))
    site.journal.transaction(() => settle(site, loadWindow(site), request));
}

/** The operator approves a request by its digest, which is the same as at its gate. The caller holds the lock. */
export function approveRequest(
  site: WindowSite,
  operator: Operator,
  kind: Terms["kind"],
  digest: string,
): WindowRequest {
  const find = (): WindowRequest | undefined =>
    loadWindow(site).requests.find((each) => each.digest === digest && each.payload.kind === kind);
  const refuse = (message: string): InputError =>
    new InputError({ message, fix: `Draw up a new ${kind}.` }, "refused");
  const request = find();
  if (request === undefined) throw refuse(`Window ${site.window} has no ${kind} with that digest.`);
  if (request.state !== "open") throw refuse(request.refusal ?? `That ${kind} has been used.`);

  answerGate(site.journal, operator, request.gate, "approve");
  settleRequests(site);
  const settled = find() ?? request;
  if (settled.refusal !== undefined) throw refuse(settled.refusal);
  return settled;
}

function settle(site: WindowSite, window: Window, request: WindowRequest): void {
  const { payload, gate } = request;
  const answer = readAnswerOf(site, window, gate);
  if (answer === undefined && site.now() <= payload.expiresAt) return;
  const refusal = findRefusal(window, request, answer, site.now());
  withdrawGate(site, gate);
  writeWindow(site, [{ type: "window.resolved", id: payload.id, refusal }]);
  if (refusal !== undefined) {
    announce(site, { kind: "status", text: `did not take the ${payload.kind}. ${refusal}` });
    return;
  }

  if (payload.kind === "charter-change") adoptCharter(site, window, payload);
  if (payload.kind === "rollback")
    writeWindow(site, [
      { type: "window.moved", to: "rolled_back", summary: `Rolled back: ${payload.reason}` },
    ]);
  announce(site, { kind: "status", text: `took the operator's ${payload.kind}: ${payload.reason}` });
}

function findRefusal(
  window: Window,
  { payload, digest }: WindowRequest,
  answer: ReturnType<typeof readAnswerOf>,
  now: number,
): string | undefined {
  if (answer === undefined || now > payload.expiresAt) return "It has expired.";
  if (!answer.isApproved) return "The operator rejected it.";
  if (answer.at <= payload.createdAt) return "Its approval is not later than its creation.";
  if (digestOfPayload(payload) !== digest) return "It was altered after it was drawn up.";
  if (!isLive(window.state)) return `The window is ${window.state}.`;
  if (payload.kind === "waiver")
    return vetWaiver(listInstances(window, now), payload.instances, payload.phase)[0]?.message;
  if (payload.kind === "rollback") return undefined;
  if (findStaleSources(payload.charter.sources).length > 0) return "Its sources have changed again.";
  return vetRecompile(window, payload.charter, now)[0]?.message;
}
