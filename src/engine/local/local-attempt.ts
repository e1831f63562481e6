import type { AgentSummary } from "../../agents/types.ts";
import { oneLine } from "../../core/text.ts";
import { adoptJob } from "../../process/jobs/adopt-job.ts";
import type { AttemptOrder } from "../executor.ts";
import type { AttemptEnd, AttemptResult } from "../state/events.ts";
import type { Workspace } from "../workspaces/workspace.ts";
import { type AgentJob, priceUsage, readEnding } from "./agent-ending.ts";
import { readReport } from "./agent-report.ts";
import { keepEditedDocuments } from "./edited-documents.ts";
import { type Prepared, placeDocuments, prepareWorkspace } from "./prepare-workspace.ts";
import { runAgent } from "./run-agent.ts";
import { saveWork } from "./save-work.ts";
import { retryIfSupervisorLost, type Site } from "./site.ts";

/** Adopts the attempt if an earlier runner began it, else starts it; then saves whatever it left. */
export async function runLocalAttempt(
  site: Site,
  workspace: Workspace,
  order: AttemptOrder,
  signal: AbortSignal,
): Promise<AttemptResult> {
  const { agent } = order.attempt;
  const adopted = await adoptJob<AgentSummary>(order.folder, signal);
  const job = adopted ?? (await start(site, workspace, order, signal));
  if ("how" in job) return { end: job, denials: [] };

  // A hook of the dead runner's may still be ending.
  if (adopted !== undefined) await workspace.vacate();
  const report = readReport(workspace);
  // When the runner died along with the supervisor, as in a reboot, the agent is not at fault.
  const ending: AttemptEnd =
    adopted?.ending === "lost" ? { how: "stopped" } : readEnding(job, agent, site.settings.limits);
  const { end, work } = await saveWork(
    site,
    workspace,
    { order, end: ending, report, reply: job.summary?.finalText ?? "" },
    signal,
  );
  return {
    end,
    work,
    conversation: job.summary?.conversation,
    usage: priceUsage({ costUsd: report.costUsd, ...job.summary?.usage }, agent, site.settings.prices),
    denials: job.summary?.denials ?? [],
    warnings: keepEditedDocuments(site, workspace, order.folder),
    checkpoint: report.checkpoint && oneLine(report.checkpoint, 1000),
  };
}

/** Returns an end, and no job, when no agent was started. */
async function start(
  site: Site,
  workspace: Workspace,
  order: AttemptOrder,
  signal: AbortSignal,
): Promise<AgentJob | AttemptEnd> {
  const { attempt, startsFrom, folder } = order;
  try {
    signal.throwIfAborted();
    const prepare = (): Promise<Prepared> =>
      prepareWorkspace(site, workspace, startsFrom ?? attempt.base, signal);
    const { worktree, setupFailure } = await retryIfSupervisorLost(prepare);
    // Setup that the task's own work broke is for the agent to mend.
    if (setupFailure !== undefined && startsFrom === undefined)
      return { how: "failed", failure: { ...setupFailure, paths: undefined } };
    // So that `git diff HEAD` shows the task's work.
    if (startsFrom !== undefined) await worktree.moveHead(attempt.base);
    signal.throwIfAborted();
  } catch (error) {
    if (error === signal.reason) return { how: "stopped" };
    throw error;
  }
  placeDocuments(site, workspace);
  workspace.tenant = folder;

  const env = { PAWL_TASK_ID: order.task, PAWL_ATTEMPT: String(attempt.number), PAWL_ACTION: attempt.action };
  const checks = order.checks.map(({ command }) => command);
  const { agent, budgetUsd } = attempt;
  return runAgent(
    site,
    workspace,
    { agent, folder, prompt: order.prompt, checks, readOnly: false, resume: order.resume, budgetUsd, env },
    signal,
  );
}
