import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Check } from "../../core/contract.ts";
import type { Verdict } from "../../core/evidence.ts";
import { type JobResult, jobFile, succeeded } from "../../process/jobs/job.ts";
import type { CheckResult } from "../executor.ts";
import type { Workspace } from "../workspaces/workspace.ts";
import { runCommand, type Site } from "./site.ts";

// The shell's codes for "not executable" and "not found".
const UNRUNNABLE = [126, 127];

export async function runCheck(
  site: Site,
  workspace: Workspace,
  check: Check,
  signal: AbortSignal,
): Promise<CheckResult> {
  if (!existsSync(join(workspace.folder, check.folder ?? ""))) {
    return { check, verdict: "failed", durationMs: 0, tail: `The folder ${check.folder} does not exist.` };
  }
  const job = await runCommand(site, workspace, { ...check, isConfinable: true }, signal);
  return readCheckJob(check, job);
}

export function readCheckJob(check: Check, job: JobResult & { folder: string }): CheckResult {
  const { exitCode, durationMs, tail, outputDigest, folder } = job;
  const output =
    outputDigest === undefined ? undefined : { file: jobFile(folder, "output"), digest: outputDigest };
  return { check, verdict: verdictOf(job), exitCode, durationMs, tail, output };
}

function verdictOf(job: JobResult): Verdict {
  if (succeeded(job)) return "passed";
  if (job.ending === "timeout") return "timed-out";
  return UNRUNNABLE.includes(job.exitCode ?? 0) ? "unrunnable" : "failed";
}
