import { digestOf } from "../../core/digest.ts";
import { createMask } from "../../core/secrets.ts";
import { count, printable } from "../../core/text.ts";
import { formatIso } from "../../core/time.ts";
import { tallyOf } from "../../engine/decide/account.ts";
import { loadRun } from "../../engine/store/run-queries.ts";
import type { Notice } from "../../outbox/notice.ts";
import { deliveryIdOf } from "../../outbox/queue-notices.ts";
import { scopeOf } from "../ledger/window.ts";
import { type LivenessRecord, stateOf } from "../liveness/liveness-record.ts";
import { identifyMachine } from "../machine.ts";
import type { WindowSite } from "../site.ts";
import type { CadenceRecord, Report } from "./cadence-record.ts";

/** The body is written and signed once. Every try of the outbox sends those same bytes. */
export function writeReport(
  { journal, places, destinationsOf }: WindowSite,
  { liveness, cadence }: { liveness: LivenessRecord; cadence: CadenceRecord },
  { dueAt, skipped }: Pick<Report, "dueAt" | "skipped">,
): { report: Report; notice: Notice } {
  const { window, run, counts, sample } = liveness;
  const id = `p${digestOf([window, run, dueAt], 10)}`;
  const saved = loadRun(journal, run);
  const lines = [
    `Window ${window}: run ${run} is ${stateOf(liveness)}.`,
    sample?.reason,
    saved && tallyOf(saved.run, saved.tasks),
    `Work receipts: ${counts.receipts}. Recoveries: ${counts.recoveries}. Cadence: ${cadence.state}.`,
    skipped > 0 && `${count(skipped, "earlier report")} fell due while nothing was ticking.`,
    `Report ${id}, due ${formatIso(dueAt)}.`,
  ];
  // Cleaned as the journal and the outbox would, so that what is signed is what is read.
  const body = createMask(process.env)(printable(lines.filter(Boolean).join("\n")));
  const { sign, publicKey } = identifyMachine(places);
  const signature = sign(body);
  const notice: Notice = {
    key: id,
    scope: scopeOf(window),
    kind: "status",
    text: `${body}\nEd25519: ${signature}`,
  };
  const deliveries = destinationsOf().map((to) => deliveryIdOf(notice, to));
  return { report: { id, dueAt, body, signature, publicKey, skipped, deliveries }, notice };
}
