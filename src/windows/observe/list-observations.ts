import { formatIso } from "../../core/time.ts";
import { describeDestination } from "../../outbox/notice.ts";
import type { EvidenceClass } from "../charter/duty.ts";
import type { Assessment, Evaluation } from "../ledger/evaluate.ts";
import { isDischarged, isLive } from "../ledger/window.ts";
import type { WindowSite } from "../site.ts";
import { findOpenGate, listDeliveriesOf } from "./observe-window.ts";

/** Evidence that a duty is in hand, whose class meets no duty. It is read at each evaluation and never stored. */
interface Observation {
  class: Extract<EvidenceClass, "native-local-store-presence" | "runtime-registry-proof">;
  summary: string;
}

export function listObservations(
  site: WindowSite,
  { window, facts }: Evaluation,
  instance: Assessment,
): Observation[] {
  const { status, eligibleAt, record, gap, dutyId } = instance;
  if (!isLive(window.state) || isDischarged(status) || facts.now < eligibleAt) return [];
  const gate = findOpenGate(site, window, instance, record.lastTry);
  const rows = listDeliveriesOf(site, record.lastTry)
    .filter(({ state }) => state !== "sent")
    .map(({ id, to, state }) => `The outbox has notice ${id} for ${describeDestination(to)}: ${state}.`);
  if (gate !== undefined) rows.push(`Gate ${gate} is open.`);
  const observations = rows.map(
    (summary): Observation => ({ class: "native-local-store-presence", summary }),
  );
  if (gap !== undefined || facts.driver === undefined) return observations;

  const beat = `The ${facts.driver.name} showed life at ${formatIso(facts.driver.heartbeatAt)}.`;
  const clear = (facts.paths[dutyId] ?? []).filter(({ obstacle }) => obstacle === undefined);
  const summary = [beat, ...clear.map(({ name }) => `${name} is usable.`)].join(" ");
  return [...observations, { class: "runtime-registry-proof", summary }];
}
