import type { Journal } from "../../journal/journal.ts";
import { describeDestination, type Notice, OUTBOX_STREAM } from "../../outbox/notice.ts";
import { UNSENT } from "../../outbox/outbox-queries.ts";
import { deliveryIdOf } from "../../outbox/queue-notices.ts";
import type { Assessment, Evaluation } from "../ledger/evaluate.ts";
import { isWanted } from "../ledger/plan-work.ts";
import { scopeOf } from "../ledger/window.ts";
import { listDeliveriesOf } from "../observe/observe-window.ts";
import { type WindowSite, writeWindow } from "../site.ts";
import { tell } from "../speak-up.ts";
import { prove } from "./prove.ts";
import { writeReport } from "./write-report.ts";

// The outbox retries a notice by itself. These are fresh notices, after one was refused or dropped.
const MOST_NOTICES = 3;

/** Queues a report that is due, and takes its delivery as its proof. */
export function attendReport(site: WindowSite, evaluation: Evaluation, instance: Assessment): void {
  const { window, facts } = evaluation;
  const { id, duty, record, proofs } = instance;
  if (proofs.length > 0) return;
  const deliveries = listDeliveriesOf(site, record.lastTry);
  const sent = deliveries.find(({ state }) => state === "sent");
  if (sent !== undefined) {
    const summary = `Delivered to ${describeDestination(sent.to)}.`;
    const at = readTimeSent(site.journal, sent.id);
    prove(site, window, id, { basis: { kind: "delivery", delivery: sent.id }, at, passed: true, summary });
    return;
  }
  if (!isWanted(instance, evaluation) || record.tries >= MOST_NOTICES) return;

  const destinations = site.destinationsOf(duty);
  const clear = destinations.filter((_, index) => facts.paths[duty.id]?.[index]?.obstacle === undefined);
  const waiting = deliveries
    .filter(({ state }) => UNSENT.includes(state))
    .map(({ to }) => describeDestination(to));
  const isOnItsWay = clear.some((to) => waiting.includes(describeDestination(to)));
  if (record.tries > 0 && (clear.length === 0 || isOnItsWay)) return;

  const notice: Notice = {
    key: `report:${id}:${record.tries}`,
    scope: scopeOf(window.id),
    kind: "status",
    text: writeReport(site, evaluation, instance),
  };
  site.journal.transaction(() => {
    tell(site, notice, destinations);
    // The log has a copy of every report, which proves nothing unless the log is where the report was due.
    writeWindow(site, [
      { type: "duty.tried", id, deliveries: destinations.map((to) => deliveryIdOf(notice, to)) },
    ]);
  });
}

function readTimeSent(journal: Journal, delivery: string): number {
  const query = `SELECT at FROM events WHERE stream = ? AND seq > (SELECT seq FROM notices WHERE id = @delivery)
                 AND type = 'notice.sent' AND data ->> 'id' = @delivery ORDER BY seq LIMIT 1`;
  return Number(journal.sql(query).pluck().get(OUTBOX_STREAM, { delivery }));
}
