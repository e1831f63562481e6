import { describeProblem } from "../../core/errors.ts";
import { count, indent, listSome, oneLine } from "../../core/text.ts";
import { formatIso } from "../../core/time.ts";
import type { AuditView, EnforcementView, ReportView } from "../../operations/views/enforcement-view.ts";
import type { SimulationView } from "../../operations/windows/simulate-charter.ts";
import { table } from "./table.ts";

const MEANINGS = {
  off: "Windows neither tick nor block. `pawl window enforcement dry-run` turns them on.",
  "dry-run": "Unresolved duties are recorded and reported, and do not hold up work.",
  enforced: "Unresolved duties hold up the actions that they guard.",
};

export function renderEnforcement(view: EnforcementView): string {
  const { mode, fault, dryRunExpiresAt, verdicts, lifeCycles, lacks, report } = view;
  const tally = Object.entries(verdicts).flatMap(([verdict, rows]) =>
    rows === 0 ? [] : `${rows} ${verdict}`,
  );
  const next = report === undefined ? "record-shadow" : "graduate";
  return [
    `Enforcement: ${mode}. ${MEANINGS[mode]}`,
    fault && `Fault: ${fault.code}. ${fault.message}`,
    dryRunExpiresAt !== undefined && `Graduation is due by ${formatIso(dryRunExpiresAt)}.`,
    tally.length > 0 && `Audited: ${tally.join(", ")}.`,
    renderLifeCycles(lifeCycles),
    ...lacks.map(describeProblem),
    mode === "dry-run" && lacks.length === 0 && `It can graduate: run \`pawl window enforcement ${next}\`.`,
  ]
    .filter(Boolean)
    .join("\n");
}

export function renderReport({ digest, lifeCycles, rows }: ReportView): string {
  return [
    `${count(rows, "row")} adjudicated, with no false pass or block.`,
    renderLifeCycles(lifeCycles),
    `Graduate with \`pawl window enforcement graduate ${digest}\`.`,
  ].join("\n");
}

export function renderAudit({ fault, entries }: AuditView): string {
  if (fault !== undefined) return `${fault.code}: ${fault.message}`;
  if (entries.length === 0)
    return "The shadow audit is empty. It starts with the first window or simulation.";
  const rows = entries.map((entry) => [formatIso(entry.at), entry.kind, describeEntry(entry)]);
  return `${table(rows)}\nThe chain and its signature hold.`;
}

export function renderSimulation({ outcome, summary, omissions, sound, recorded }: SimulationView): string {
  const rows = omissions.map((each) => [each.outcome, each.duty, oneLine(each.statement, 80)]);
  return [
    `With every proof: ${outcome}. ${summary}`,
    `Without one proof of each duty:\n${indent(table(rows), "  ")}`,
    sound
      ? "No omission lets the window close."
      : "The ledger did not behave as it must, so this is no evidence.",
    recorded && "Recorded as the shadow audit's synthetic life cycle.",
  ]
    .filter(Boolean)
    .join("\n");
}

function renderLifeCycles(lifeCycles: ReportView["lifeCycles"]): string {
  const rows = lifeCycles.map(({ origin, id, instances, omissionsBlocked }) => [
    `${origin} life cycle`,
    id,
    `${count(instances, "instance")}, ${count(omissionsBlocked, "omission")} blocked`,
  ]);
  return table(rows);
}

function describeEntry(entry: AuditView["entries"][number]): string {
  switch (entry.kind) {
    case "mode":
      return [entry.mode, entry.fault?.message].filter(Boolean).join(": ");
    case "row": {
      const cause =
        entry.witnesses.length === 0 ? "" : ` on ${listSome(entry.witnesses.map(({ id }) => id))}`;
      return `${entry.id} ${entry.action}: ${entry.verdict}${cause}`;
    }
    case "reminder":
      return "dry-run-expired";
    case "simulation":
      return entry.lifeCycle.id;
    case "report":
      return entry.digest;
  }
}
