import { shortCommit } from "../../core/names.ts";
import type { Assessment, Evaluation } from "../ledger/evaluate.ts";
import { isStanding } from "../ledger/instances.ts";
import { isReady } from "../ledger/plan-work.ts";
import { tipOf, type Window } from "../ledger/window.ts";
import { readAnswerOf } from "../observe/requery-proof.ts";
import { type WindowSite, writeWindow } from "../site.ts";
import { prove } from "./prove.ts";
import { askOperator, withdrawGate } from "./window-gates.ts";
import { writeReport } from "./write-report.ts";

/** Asks for an approval or an attestation, and takes the answer as its proof. */
export function attendApproval(site: WindowSite, evaluation: Evaluation, instance: Assessment): void {
  const { window } = evaluation;
  const { id, duty, phase, proofs, record, waiver } = instance;
  if (proofs.some(({ passed, requery }) => !passed || requery.holds)) return;
  // The word that closes a window is for the tree that the operator was shown.
  const tip = phase === "close" || isStanding(duty) ? tipOf(window) : undefined;
  const { gate, tip: shown } = record.lastTry ?? {};
  if (waiver !== undefined || shown !== tip) withdrawGate(site, gate);

  const isTaken = proofs.some(({ basis }) => basis.kind === "gate" && basis.gate === gate);
  const isCurrent = gate !== undefined && shown === tip && !isTaken;
  if (isCurrent && (takeAnswer(site, window, id, { gate, tip }) || evaluation.facts.asked.includes(id)))
    return;
  if (waiver === undefined && isReady(instance, evaluation)) ask(site, evaluation, instance, tip);
}

/** Returns whether there was one. */
function takeAnswer(
  site: WindowSite,
  window: Window,
  id: string,
  asked: { gate: string; tip?: string },
): boolean {
  const answer = readAnswerOf(site, window, asked.gate);
  if (answer === undefined) return false;
  const { isApproved, at, note } = answer;
  const summary = `The operator ${isApproved ? "approved" : "rejected"} at gate ${asked.gate}${note ? `: ${note}` : "."}`;
  prove(site, window, id, { basis: { kind: "gate", ...asked }, at, passed: isApproved, summary });
  return true;
}

function ask(
  site: WindowSite,
  evaluation: Evaluation,
  { id, duty, record }: Assessment,
  tip: string | undefined,
): void {
  const { window } = evaluation;
  const isApproval = duty.binding.kind === "approval";
  const place = tip === undefined ? "" : `, with ${window.target} at ${shortCommit(tip)}`;
  site.journal.transaction(() => {
    const gate = askOperator(site, window, {
      kind: `window-${duty.binding.kind}`,
      content: [id, window.charter.digest, tip, record.tries],
      question: `${isApproval ? "Do you approve" : "Do you attest that this held"}${place}? "${duty.statement}"`,
      detail: writeReport(site, evaluation),
      onApprove: "the duty is proved",
      onReject: "the duty fails, and the window cannot close clean",
    });
    writeWindow(site, [{ type: "duty.tried", id, gate, tip }]);
  });
}
