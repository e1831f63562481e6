import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../core/errors.ts";
import { type Evidence, isPass } from "../../core/evidence.ts";
import { lastLine, listSome, oneLine } from "../../core/text.ts";
import { readAgentFile } from "../../engine/local/agent-report.ts";
import { readCheckJob } from "../../engine/local/local-checks.ts";
import type { Body, BodyContext, BodyResult, Breakage, Scan } from "../../loops/body.ts";
import { explainBadReport, type Findings, readFindings } from "../../loops/read-findings.ts";
import { asClause } from "../../loops/tick/breakages.ts";
import { type JobResult, jobFile, succeeded } from "../../process/jobs/job.ts";
import { type Checkout, runInCheckout } from "./run-in-checkout.ts";
import { watchCheckout } from "./watch-checkout.ts";

const LARGEST_REPORT_BYTES = 1024 * 1024;

/** Runs a command in the checkout. A change, seen or claimed, is proved by `checks`. */
export function createCommandBody(checkout: Checkout, command: string, checks: string[]): Body {
  return async (context) => {
    const reportFile = join(context.folder, "report.json");
    const readChange = await watchCheckout(
      checkout.root,
      context.folder,
      checks.length > 0 ? "all" : "tracked",
    );
    const job = await runInCheckout(checkout, context, { name: "command", command, reportFile });
    if (!succeeded(job)) return { kind: "broken", breakage: explainFailure(command, job) };
    const findings = readReport(reportFile);
    if ("cause" in findings) return { kind: "broken", breakage: findings };

    const { tree, paths } = await readChange();
    const seen = paths.length === 0 ? undefined : `Changed ${listSome(paths, 3)} in the checkout`;
    const changed = findings.changed ?? seen;
    // What a broken tick did is still in the checkout, so doing nothing more does not show that all is well.
    const isChecked = changed !== undefined || context.isRecovering;
    const evidence = isChecked ? await runChecks(checkout, context, checks, tree) : [];
    const scan = findings.scanned ?? describeRun(command, job);
    return stateResult(context, { findings, scan, changed, evidence });
  };
}

interface Facts {
  findings: Findings;
  scan: Scan;
  /** What was claimed, or else seen. */
  changed?: string;
  evidence: Evidence[];
}

async function stateResult(context: BodyContext, facts: Facts): Promise<BodyResult> {
  const { findings, scan, changed, evidence } = facts;
  const { candidates = [], question } = findings;
  const what = asClause(changed ?? "What an earlier tick left in the checkout");
  if (evidence.some(({ verdict }) => !isPass(verdict))) return { kind: "changed", what, evidence };
  if (question !== undefined) return { kind: "asked", question, refs: await context.propose(candidates) };
  if (changed === undefined) return { kind: "scanned", scan, candidates };
  if (findings.changed !== undefined || evidence.length > 0)
    return { kind: "changed", what, evidence, candidates };
  const refs = await context.propose(candidates);
  return { kind: "proposed", what: `${what}, with no --check to prove it, so it is yours to review`, refs };
}

function describeRun(command: string, { tail }: JobResult): Scan {
  const said = tail.trim() === "" ? "" : `, "${oneLine(lastLine(tail), 100)}"`;
  return { what: `result of \`${oneLine(command, 80)}\` (exit 0${said})`, seen: 1 };
}

function readReport(file: string): Findings | Breakage {
  if (!existsSync(file)) return {};
  if (statSync(file).size > LARGEST_REPORT_BYTES) return explainBadReport("it is over 1 MB");
  try {
    return readFindings(JSON.parse(readAgentFile(file, LARGEST_REPORT_BYTES).trim() || "{}"));
  } catch (error) {
    return explainBadReport(messageOf(error));
  }
}

function explainFailure(command: string, job: JobResult & { folder: string }): Breakage {
  const { exitCode, tail, folder } = job;
  const isUnrunnable = readCheckJob({ command }, job).verdict === "unrunnable";
  const failed = exitCode === undefined ? "was killed" : `failed with exit code ${exitCode}`;
  const said = tail.trim() === "" ? "" : ` ("${oneLine(lastLine(tail), 100)}")`;
  return {
    cause: isUnrunnable ? "unrunnable" : "command",
    what: `The command \`${oneLine(command, 80)}\` ${isUnrunnable ? "could not be started" : failed}${said}`,
    attempted: "The loop ran the command once, in the repository's checkout.",
    fix: isUnrunnable
      ? "Install the program that it needs, where the scheduler can find it."
      : "Clear the cause that its output names, or correct the command with `pawl loop add`.",
    evidence: tail.trim() === "" ? [] : [jobFile(folder, "output"), tail],
  };
}

async function runChecks(
  checkout: Checkout,
  context: BodyContext,
  checks: string[],
  tree: string,
): Promise<Evidence[]> {
  const evidence: Evidence[] = [];
  for (const [position, command] of checks.entries()) {
    const job = await runInCheckout(checkout, context, { name: `check-${position + 1}`, command });
    context.signal.throwIfAborted();
    const { tail: _tail, ...result } = readCheckJob({ command }, job);
    evidence.push({ ...result, tree });
  }
  return evidence;
}
