import { cpSync, existsSync, mkdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../core/errors.ts";
import type { Evidence } from "../../core/evidence.ts";
import { lastLine, oneLine } from "../../core/text.ts";
import { readAgentFile } from "../../engine/local/agent-report.ts";
import { readCheckJob } from "../../engine/local/local-checks.ts";
import { Git } from "../../git/git.ts";
import type { Body, BodyContext, BodyResult, Breakage } from "../../loops/body.ts";
import { explainBadReport, type Findings, readFindings } from "../../loops/read-findings.ts";
import { asClause } from "../../loops/tick/breakages.ts";
import { type JobResult, jobFile, succeeded } from "../../process/jobs/job.ts";
import { type Checkout, runInCheckout } from "./run-in-checkout.ts";

const LARGEST_REPORT_BYTES = 1024 * 1024;

/** Runs a command in the checkout. A change, seen or claimed, is proved by `checks`. */
export function createCommandBody(checkout: Checkout, command: string, checks: string[]): Body {
  return async (context) => {
    const reportFile = join(context.folder, "report.json");
    const before = checks.length === 0 ? undefined : await snapshotCheckout(checkout, context);
    const job = await runInCheckout(checkout, context, { name: "command", command, reportFile });
    if (!succeeded(job)) return { kind: "broken", breakage: explainFailure(command, job) };
    const findings = readReport(reportFile);
    if ("cause" in findings) return { kind: "broken", breakage: findings };
    if (findings.question !== undefined) return { kind: "asked", question: findings.question };

    const tree = before === undefined ? undefined : await snapshotCheckout(checkout, context);
    const { changed = tree === before ? undefined : "Changed files in the checkout", candidates } = findings;
    if (changed === undefined) return scannedBy(command, job, findings);
    const evidence = tree === undefined ? [] : await runChecks(checkout, context, checks, tree);
    return { kind: "changed", what: asClause(changed), evidence, candidates };
  };
}

function scannedBy(command: string, { tail }: JobResult, { scanned, candidates }: Findings): BodyResult {
  const said = tail.trim() === "" ? "" : `, "${oneLine(lastLine(tail), 100)}"`;
  const scan = scanned ?? { what: `result of \`${oneLine(command, 80)}\` (exit 0${said})`, seen: 1 };
  return { kind: "scanned", scan, candidates };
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

/** The tree of the checkout as it stands, by way of an index of the tick's own. The user's index is untouched. */
async function snapshotCheckout({ root }: Checkout, { folder }: BodyContext): Promise<string> {
  const git = new Git(root);
  const env = { GIT_INDEX_FILE: join(folder, "index") };
  mkdirSync(folder, { recursive: true });
  const usersIndex = await git.line(["rev-parse", "--path-format=absolute", "--git-path", "index"]);
  try {
    // A copy knows which files are unchanged, as long as it seems no newer than the original.
    if (existsSync(usersIndex)) cpSync(usersIndex, env.GIT_INDEX_FILE, { preserveTimestamps: true });
    await git.text(["add", "--all"], { env });
    return await git.line(["write-tree"], { env });
  } finally {
    rmSync(env.GIT_INDEX_FILE, { force: true });
  }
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
