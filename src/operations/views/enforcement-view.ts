import * as z from "zod";
import { FAULTS, VERDICTS } from "../../windows/enforcement/audit-entry.ts";
import { MODES, type Plane } from "../../windows/enforcement/enforcement.ts";
import { assessMaturity } from "../../windows/enforcement/graduate.ts";
import { LONGEST_DRY_RUN_MS, type Standing } from "../../windows/enforcement/standing.ts";

const fault = z.object({ code: z.enum(FAULTS), message: z.string() });
const instance = z.object({ id: z.string() });

const lifeCycle = z.object({
  origin: z.enum(["synthetic", "real"]),
  id: z.string(),
  digest: z.string(),
  instances: z.int(),
  omissionsBlocked: z.int(),
});

export const reportView = z.object({ digest: z.string(), lifeCycles: z.array(lifeCycle), rows: z.int() });

/** Times are epoch milliseconds. */
export const enforcementView = z.object({
  mode: z.enum(MODES),
  since: z.number().optional(),
  /** When an ungraduated dry run becomes the fault `dry-run-expired`. */
  dryRunExpiresAt: z.number().optional(),
  fault: fault.optional(),
  verdicts: z.record(z.enum(VERDICTS), z.int()),
  lifeCycles: z.array(lifeCycle),
  /** The digest of the latest graduation report. */
  report: z.string().optional(),
  /** What a dry run needs before it can graduate. */
  lacks: z.array(z.object({ message: z.string(), fix: z.string() })),
});

const stamp = z.object({ number: z.int(), at: z.number(), machine: z.string() });
const entry = z.discriminatedUnion("kind", [
  stamp.extend({
    kind: z.literal("mode"),
    mode: z.enum(MODES),
    fault: fault.optional(),
    report: z.string().optional(),
  }),
  stamp.extend({
    kind: z.literal("row"),
    id: z.string(),
    action: z.string(),
    wouldBlock: z.boolean(),
    verdict: z.enum(VERDICTS),
    witnesses: z.array(instance),
    census: z.string(),
    omitted: instance.optional(),
  }),
  stamp.extend({ kind: z.literal("reminder") }),
  stamp.extend({ kind: z.literal("simulation"), lifeCycle }),
  stamp.extend({ kind: z.literal("report"), ...reportView.shape }),
]);

export const auditView = z.object({ fault: fault.optional(), entries: z.array(entry) });

export type EnforcementView = z.output<typeof enforcementView>;
export type AuditView = z.output<typeof auditView>;
export type ReportView = z.output<typeof reportView>;

export function viewEnforcement(plane: Plane, { mode, since, fault, entries }: Standing): EnforcementView {
  const { verdicts, lifeCycles, lacks } = assessMaturity(plane, entries);
  const isDryRun = mode === "dry-run";
  return {
    mode,
    since,
    dryRunExpiresAt: isDryRun && since !== undefined ? since + LONGEST_DRY_RUN_MS : undefined,
    fault,
    verdicts,
    lifeCycles,
    report: entries.findLast((each) => each.kind === "report")?.digest,
    lacks: isDryRun ? lacks : [],
  };
}
