import * as z from "zod";
import { readDelivery } from "../../outbox/outbox-queries.ts";
import type { Authority } from "../../windows/authority.ts";
import { listIntervals, listReports, readCadence } from "../../windows/cadence/cadence-store.ts";
import { currentInterval, hasReportDuty } from "../../windows/cadence/decide-cadence.ts";
import {
  isHealthy,
  LIVENESS_STATES,
  type LivenessRecord,
  PREDICATES,
  stateOf,
} from "../../windows/liveness/liveness-record.ts";
import { isOvertaken } from "../../windows/liveness/next-tick.ts";
import { isUnwatched } from "../../windows/liveness/unwatched.ts";
import { isFromHere } from "../../windows/machine.ts";
import { loadWindow, type WindowSite } from "../../windows/site.ts";
import { noticeView, viewNotice } from "./notice-view.ts";

/** Epoch milliseconds. */
const time = z.number();

const counts = z.object({
  samples: z.number(),
  receipts: z.number(),
  recoveries: z.number(),
  falseActive: z.number(),
});

export const receiptView = z.object({
  sequence: z.number(),
  task: z.string(),
  kind: z.string(),
  artifact: z.string(),
  digest: z.string(),
  at: time,
});

const recoveryView = z.object({
  /** Whether a dead runner would be started again. */
  available: z.boolean(),
  latest: z
    .object({
      kind: z.string(),
      state: z.string(),
      task: z.string().optional(),
      fault: z.string().optional(),
      at: time,
    })
    .optional(),
});

export const livenessView = z.object({
  window: z.string(),
  topic: z.string(),
  run: z.string(),
  lifecycleRun: z.string(),
  executor: z.string(),
  machine: z.string(),
  /** `unknown`: the latest sample is too old, has been overtaken, or is another machine's. */
  state: z.enum([...LIVENESS_STATES, "unknown"]),
  reason: z.string(),
  sampledAt: time.optional(),
  ceilingAt: time.optional(),
  predicates: z.record(z.enum(PREDICATES), z.object({ holds: z.boolean(), detail: z.string() })).optional(),
  receipt: receiptView.optional(),
  recovery: recoveryView,
  counts,
  snapshot: counts
    .extend({
      state: z.enum(LIVENESS_STATES),
      reason: z.string(),
      at: time,
      head: z.string(),
      publicKey: z.string(),
      signature: z.string(),
    })
    .optional(),
});

export const cadenceView = z.object({
  window: z.string(),
  /** `waiting`: its clock starts when the run is first active. */
  state: z.enum(["waiting", "running", "failed", "closed"]),
  startedAt: time.optional(),
  receiptEveryMs: z.number(),
  reportEveryMs: z.number(),
  nextReceiptAt: time.optional(),
  nextReportAt: time.optional(),
  /** The checkpoint prompts of the interval under way. */
  prompts: z.number(),
  /** Who reports: the cadence, or the charter's own duty. */
  reporter: z.enum(["cadence", "charter"]),
  intervals: z.array(
    z.object({ number: z.number(), dueAt: time, outcome: z.string(), receipt: z.number().optional() }),
  ),
  reports: z.array(
    z.object({
      id: z.string(),
      dueAt: time,
      body: z.string(),
      signature: z.string(),
      publicKey: z.string(),
      skipped: z.number(),
      deliveries: z.array(noticeView),
    }),
  ),
  recovery: recoveryView,
});

export type LivenessView = z.output<typeof livenessView>;
export type CadenceView = z.output<typeof cadenceView>;

type Home = Omit<Authority, "settings">;

export function viewLiveness(home: Home, record: LivenessRecord): LivenessView {
  const { window, topic, run, lifecycleRun, executor, machine, sample, receipt, snapshot } = record;
  const doubt = findDoubt(home, record);
  return {
    ...{ window, topic, run, lifecycleRun, executor, machine },
    state: doubt === undefined ? stateOf(record) : "unknown",
    reason: doubt ?? sample?.reason ?? "It has not been sampled yet.",
    sampledAt: sample?.at,
    ceilingAt: sample?.ceilingAt,
    predicates: doubt === undefined ? sample?.predicates : undefined,
    receipt,
    recovery: viewRecovery(record),
    counts: record.counts,
    snapshot,
  };
}

/** Health is shown only while its sample can still be true, so it is withdrawn before any tick records that. */
function findDoubt(home: Home, record: LivenessRecord): string | undefined {
  const { sample } = record;
  if (!isFromHere(home.places, record)) return "These are another machine's observations.";
  if (sample === undefined || !isHealthy(sample.state)) return undefined;
  const tick = "Run `pawl window liveness tick`.";
  if (isOvertaken(home, record)) return `The run or its window has changed since the latest sample. ${tick}`;
  return isUnwatched(record, home.now()) ? `Nothing has sampled the run lately. ${tick}` : undefined;
}

function viewRecovery({ isRecoverySpent, recovery, snapshot }: LivenessRecord): LivenessView["recovery"] {
  const available = !isRecoverySpent && snapshot === undefined;
  if (recovery === undefined) return { available };
  const { afterAttempt: _, ...latest } = recovery;
  return { available, latest };
}

export function viewCadence(site: WindowSite, liveness: LivenessRecord): CadenceView {
  const { journal, settings } = site;
  const { window, snapshot } = liveness;
  const cadence = readCadence(journal, window);
  const { receiptEvery, reportEvery } = cadence?.limits ?? settings.cadence;
  const running = cadence?.isOver ? undefined : cadence;
  const reporter = hasReportDuty(loadWindow(site).charter) ? "charter" : "cadence";
  return {
    window,
    state: cadence?.state ?? (snapshot === undefined ? "waiting" : "closed"),
    startedAt: cadence?.startedAt,
    receiptEveryMs: receiptEvery,
    reportEveryMs: reportEvery,
    nextReceiptAt: running && currentInterval(running).dueAt,
    nextReportAt: running && reporter === "cadence" ? running.reportedUntil + reportEvery : undefined,
    prompts: cadence?.prompts ?? 0,
    reporter,
    intervals: listIntervals(journal, window),
    reports: listReports(journal, window).map((report) => ({
      ...report,
      deliveries: report.deliveries.flatMap((id) => readDelivery(journal, id) ?? []).map(viewNotice),
    })),
    recovery: viewRecovery(liveness),
  };
}
