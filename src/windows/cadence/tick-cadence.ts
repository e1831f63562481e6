import { formatIso } from "../../core/time.ts";
import type { Notice } from "../../outbox/notice.ts";
import { scopeOf } from "../ledger/window.ts";
import type { LivenessRecord } from "../liveness/liveness-record.ts";
import { readStretch } from "../liveness/liveness-store.ts";
import { type LivenessSite, tickLiveness } from "../liveness/tick-liveness.ts";
import { loadRecord, type WindowSite } from "../site.ts";
import { tell } from "../speak-up.ts";
import { TickSerializer, tickLockFile } from "../tick-serializer.ts";
import { CADENCE_PREFIX, type CadenceEvent, type CadenceRecord, reduceCadence } from "./cadence-record.ts";
import { readCadence } from "./cadence-store.ts";
import { currentInterval, decideInterval, findDueReport, hasReportDuty } from "./decide-cadence.ts";
import { writeReport } from "./write-report.ts";

// After a long sleep, the next pass settles the rest.
const MOST_STEPS = 1000;

const ticks = new TickSerializer<LivenessRecord>();

/** One pass: a fresh sample with any recovery, then the intervals, the prompts and the report that are due. */
export function tickCadence(site: LivenessSite): Promise<LivenessRecord> {
  return ticks.run(tickLockFile(site.places, "cadence", site.window), async () => {
    const liveness = await tickLiveness(site);
    site.journal.transaction(() => passCadence(site, liveness));
    return liveness;
  });
}

function passCadence(site: WindowSite, liveness: LivenessRecord): void {
  const { journal, settings } = site;
  const { window, activatedAt, snapshot, sample } = liveness;
  const known = readCadence(journal, window);
  if (activatedAt === undefined || known?.isOver) return;

  const write = (
    before: CadenceRecord | undefined,
    event: CadenceEvent,
    notices: Notice[] = [],
  ): CadenceRecord => {
    journal.append(CADENCE_PREFIX + window, [event], site.now());
    for (const notice of notices) tell(site, notice);
    return reduceCadence(window, before, event);
  };
  let cadence =
    known ?? write(undefined, { type: "cadence.started", startedAt: activatedAt, limits: settings.cadence });
  // Nothing falls due after the end.
  const now = Math.min(
    site.now(),
    snapshot?.at ?? Number.POSITIVE_INFINITY,
    sample?.ceilingAt ?? Number.POSITIVE_INFINITY,
  );

  for (let step = 0; step < MOST_STEPS; step++) {
    const { from, lastChance } = currentInterval(cadence);
    const event = decideInterval(cadence, readStretch(journal, window, from, lastChance), now);
    if (event === undefined) break;
    cadence = write(cadence, event, snapshot === undefined ? listNotices(cadence, event) : []);
  }

  const due = hasReportDuty(loadRecord(site).charter) ? undefined : findDueReport(cadence, now);
  if (due !== undefined) {
    const { report, notice } = writeReport(site, { liveness, cadence }, due);
    cadence = write(cadence, { type: "cadence.reported", report }, [notice]);
  }
  if (snapshot !== undefined)
    write(cadence, { type: "cadence.ended", isFailed: snapshot.state !== "closed" });
}

/** Once the cadence has failed, further prompts and misses would only be noise. */
function listNotices(before: CadenceRecord, event: CadenceEvent): Notice[] {
  if (before.state !== "running") return [];
  const { window } = before;
  const scope = scopeOf(window);
  const due = formatIso(currentInterval(before).dueAt);
  if (event.type === "cadence.prompted") {
    const text = `Window ${window}: a checkpoint is due at ${due}, and the run has shown no new work.\nIf there is some, run \`pawl window liveness advance ${window} --artifact PATH\`.`;
    return [{ key: `checkpoint:${event.interval}:${event.attempt}`, scope, kind: "status", text }];
  }
  if (event.type !== "cadence.settled" || event.interval.outcome !== "missed") return [];
  const text = `Window ${window}: the cadence has failed. The run showed no new work for the checkpoint of ${due}.`;
  return [{ key: "cadence-failed", scope, kind: "failure", text }];
}
