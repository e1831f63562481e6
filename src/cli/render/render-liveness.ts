import { count, joinLines } from "../../core/text.ts";
import { formatIso } from "../../core/time.ts";
import type { CadenceView, LivenessView } from "../../operations/views/liveness-view.ts";
import type { AdmissionView, RecordView } from "../../operations/windows/admission.ts";
import type { CarrierView } from "../../operations/windows/preparation.ts";
import type { EpisodeView } from "../../operations/windows/remediation.ts";
import { table } from "./table.ts";

export function renderLiveness({
  window,
  run,
  state,
  reason,
  predicates = {},
  counts,
  recovery,
  snapshot,
}: Omit<LivenessView, "predicates"> & {
  predicates?: Record<string, { holds: boolean; detail: string }>;
}): string {
  const rows = Object.entries(predicates).map(([name, { holds, detail }]) => [
    `  ${name}`,
    holds ? "yes" : "no",
    detail,
  ]);
  return joinLines([
    `Window ${window}: run ${run} is ${state}. ${reason}`,
    // With no runner, by right, the predicates say nothing of its health.
    state !== "resting" && snapshot === undefined && table(rows),
    `${count(counts.samples, "sample")}, ${count(counts.receipts, "work receipt")}, ${count(counts.recoveries, "restart")}.`,
    snapshot
      ? `Frozen at ${formatIso(snapshot.at)}.`
      : `Its recovery is ${recovery.available ? "available" : "spent"}.`,
  ]);
}

export function renderCadence({
  window,
  state,
  intervals,
  reports,
  reporter,
  nextReceiptAt,
  nextReportAt,
}: CadenceView): string {
  const rows = [
    ...intervals.map(({ dueAt, number, outcome }) => [formatIso(dueAt), `interval ${number}`, outcome]),
    ...reports.map(({ dueAt, id, deliveries }) => [
      formatIso(dueAt),
      `report ${id}`,
      deliveries.map((each) => each.state).join(", "),
    ]),
  ];
  return joinLines([
    `Window ${window}: the cadence is ${state}.`,
    table(rows.sort()),
    nextReceiptAt !== undefined && `The next receipt is due at ${formatIso(nextReceiptAt)}.`,
    nextReportAt !== undefined && `The next report is due at ${formatIso(nextReportAt)}.`,
    reporter === "charter" && "The charter's own duty reports.",
  ]);
}

function renderIssues(issues: AdmissionView["issues"]): string {
  return issues
    .map(({ code, path, message, fix }) => `  ${path}: ${code}: ${message}\n    Fix: ${fix}`)
    .join("\n");
}

export function renderAdmission({ admitted, issues }: AdmissionView): string {
  return admitted ? "Admitted." : `Not admitted:\n${renderIssues(issues)}`;
}

export function renderRecord({ id, kind, charter }: RecordView): string {
  return `Recorded the ${kind} ${id}, for the charter with digest ${charter}.`;
}

export function renderCarrier(carrier: CarrierView): string {
  const {
    topic,
    state,
    reason = "",
    runActive,
    continuations,
    mostContinuations,
    fault,
    checklist,
    window,
  } = carrier;
  return joinLines([
    `Preparation ${topic}: ${state}. ${reason}`.trim(),
    `Its run is ${runActive ? "active" : "not active"}. It has used ${continuations} of ${mostContinuations} continuations.`,
    window !== undefined && `Its window is ${window}.`,
    fault !== undefined && `Its latest try failed: ${fault}`,
    state === "interrupted" && `Run \`pawl window preparation recover ${topic}\`.`,
    renderIssues(checklist),
  ]);
}

export function renderEpisodes(episodes: EpisodeView[]): string {
  const rows = episodes.map(({ obligation, remedy, reason, resolution }) => [
    obligation,
    remedy,
    resolution ? `resolved (${resolution.class})` : "open",
    reason,
  ]);
  return table(rows) || "No remediation episodes.";
}
