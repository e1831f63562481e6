import { digestOf } from "../../core/digest.ts";
import { InputError, type Problem } from "../../core/errors.ts";
import { appendEntries, withChain } from "./audit-chain.ts";
import type { Entry, LifeCycle, Report, Row, Verdict } from "./audit-entry.ts";
import type { Plane } from "./enforcement.ts";
import { findRealLifeCycle } from "./real-life-cycle.ts";
import { type Standing, settleStanding } from "./standing.ts";

interface Maturity {
  lifeCycles: LifeCycle[];
  verdicts: Record<Verdict, number>;
  /** What stands between this audit and graduation. */
  lacks: Problem[];
}

const START_AGAIN =
  "See it with `pawl window enforcement audit`. `pawl window enforcement dry-run` starts a new audit.";
const WRONG_VERDICTS: Verdict[] = ["false-pass", "false-block", "unadjudicated"];

/** Derived from the chain and the stored ledger alone. Every row counts, not only those of the two life cycles. */
export function assessMaturity(plane: Plane, entries: Entry[]): Maturity {
  const rows: Row[] = entries.filter((entry) => entry.kind === "row");
  const verdicts = { "true-block": 0, "true-pass": 0, "false-block": 0, "false-pass": 0, unadjudicated: 0 };
  for (const { verdict } of rows) verdicts[verdict] += 1;
  const synthetic = entries.findLast((entry) => entry.kind === "simulation")?.lifeCycle;
  const real = findRealLifeCycle(plane, rows);

  const lacks = WRONG_VERDICTS.filter((verdict) => verdicts[verdict] > 0).map(
    (verdict): Problem => ({
      message: `Rows of the audit that are ${verdict}: ${verdicts[verdict]}.`,
      fix: START_AGAIN,
    }),
  );
  if (synthetic === undefined)
    lacks.push({
      message: "The audit has no synthetic life cycle.",
      fix: "Run `pawl window simulate CHARTER`.",
    });
  if (real === undefined)
    lacks.push({
      message: "The audit has no real window from its start to a clean close.",
      fix: "See one through with `pawl window open CHARTER`.",
    });
  return { lifeCycles: [synthetic, real].filter((each) => each !== undefined), verdicts, lacks };
}

/** Signs a report of the evidence, which is what the operator graduates on. */
export function recordShadow(plane: Plane, now: number): Report {
  return inDryRun(plane, now, ({ entries }) => {
    const report = deriveReport(plane, entries);
    appendEntries(plane, [report], now);
    return report;
  });
}

/** `digest` names the report that the operator read. Without it, the latest is meant. */
export function graduate(plane: Plane, digest: string | undefined, now: number): void {
  inDryRun(plane, now, ({ entries }) => {
    const reports = entries.filter((entry) => entry.kind === "report");
    const report = reports.findLast((each) => digest === undefined || each.digest === digest);
    const fix = "Run `pawl window enforcement record-shadow`.";
    if (report === undefined) {
      const message = `This dry run has recorded no ${digest === undefined ? "" : "such "}report.`;
      throw new InputError({ message, fix }, "refused");
    }
    if (deriveReport(plane, entries).digest !== report.digest)
      throw new InputError({ message: "The evidence has changed since that report.", fix }, "refused");
    appendEntries(plane, [{ kind: "mode", mode: "enforced", report: report.digest }], now);
  });
}

/** Either mode starts a new chain, so no earlier evidence can be used again. */
export function switchMode(plane: Plane, mode: "off" | "dry-run", now: number): void {
  withChain(plane, () => appendEntries(plane, [{ kind: "mode", mode }], now));
}

function deriveReport(plane: Plane, entries: Entry[]): Report {
  const { lifeCycles, verdicts, lacks } = assessMaturity(plane, entries);
  if (lacks.length > 0) throw new InputError(lacks, "refused");
  const rows = verdicts["true-block"] + verdicts["true-pass"];
  // The chain's first entry ties the report to this dry run.
  return { kind: "report", digest: digestOf([entries[0], lifeCycles], 64), lifeCycles, rows };
}

function inDryRun<T>(plane: Plane, now: number, work: (standing: Standing) => T): T {
  // Apart from the work, so that a refusal does not undo a demotion.
  const { fault, since } = withChain(plane, () => settleStanding(plane, now));
  return withChain(plane, () => {
    const standing = settleStanding(plane, now);
    const fix = "Start a dry run with `pawl window enforcement dry-run`.";
    if (standing.mode !== "dry-run") {
      const message = `Enforcement is ${standing.mode}, and this is for a dry run.`;
      throw new InputError({ message, fix }, standing.mode === "off" ? "disabled" : "refused");
    }
    const isDemoted = fault !== undefined && fault.code !== "dry-run-expired";
    if (isDemoted && (since === undefined || standing.entries.length === 1)) {
      const next = since === undefined ? fix : "A new audit has begun. Gather both life cycles again.";
      throw new InputError({ message: fault.message, fix: next }, "refused");
    }
    return work(standing);
  });
}
