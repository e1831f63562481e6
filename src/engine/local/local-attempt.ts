import type { AgentSummary } from "../../agents/types.ts";
import type { Failure } from "../../core/failure.ts";
import { takeSecret } from "../../gates/secret-store.ts";
import { adoptJob } from "../../process/jobs/adopt-job.ts";
import type { AttemptOrder } from "../executor.ts";
import type { AttemptEnd, AttemptResult } from "../state/events.ts";
import type { Workspace } from "../workspaces/workspace.ts";
import { type AgentJob, askToConfirm, priceUsage, readEnding } from "./agent-ending.ts";
import { keepProduct, placeEarlierProduct, productFileOf } from "./agent-product.ts";
import { checkpointOf, followCheckpoints, readReport } from "./agent-report.ts";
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
  const stopFollowing = followCheckpoints(workspace, order);
  const { adopted, job } = await adoptOrStart(site, workspace, order, signal).finally(stopFollowing);
  if ("how" in job) return { end: job, denials: [] };

  // A hook of the dead runner's may still be ending.
  if (adopted !== undefined) await workspace.vacate();
  // A supervisor that was killed has not masked the secret in the agent's files.
  const isUnmasked = order.secret !== undefined && job.ending === "lost";
  const report = isUnmasked ? {} : readReport(workspace);
  const product = isUnmasked ? order.reporting?.earlier : keepProduct(workspace, order);
  const { scanned, candidates } = report;
  const checkpoint = checkpointOf(report);
  if (checkpoint !== undefined) order.onCheckpoint?.(checkpoint);
  // When the runner died along with the supervisor, as in a reboot, the agent is not at fault.
  const ending: AttemptEnd =
    adopted?.ending === "lost" ? { how: "stopped" } : readEnding(job, agent, site.settings.limits);
  // After a report, a closing question is a courtesy.
  const isNewProduct = product !== undefined && product.digest !== order.reporting?.earlier?.digest;
  const reply = isNewProduct ? "" : (job.summary?.finalText ?? "");
  const { end, work } = await saveWork(
    site,
    workspace,
    { order, end: askToConfirm(order.task, job) ?? ending, report, reply },
    signal,
  );
  return {
    end,
    work,
    report: product,
    conversation: job.summary?.conversation,
    usage: priceUsage({ costUsd: report.costUsd, ...job.summary?.usage }, agent, site.settings.prices),
    denials: job.summary?.denials ?? [],
    warnings: keepEditedDocuments(site, workspace, order.folder),
    checkpoint,
    findings: (scanned ?? candidates) === undefined ? undefined : { scanned, candidates },
  };
}

async function adoptOrStart(
  site: Site,
  workspace: Workspace,
  order: AttemptOrder,
  signal: AbortSignal,
): Promise<{ adopted?: AgentJob; job: AgentJob | AttemptEnd }> {
  const adopted = await adoptJob<AgentSummary>(order.folder, signal);
  return { adopted, job: adopted ?? (await start(site, workspace, order, signal)) };
}

/** Returns an end, and no job, when no agent was started. */
async function start(
  site: Site,
  workspace: Workspace,
  order: AttemptOrder,
  signal: AbortSignal,
): Promise<AgentJob | AttemptEnd> {
  const { attempt, startsFrom, folder, prompt, resume, actions } = order;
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
  const secret = order.secret && takeSecret(site.places, order.secret.run, order.secret.sealed);
  if (order.secret !== undefined && secret === undefined)
    return { how: "failed", failure: lostSecret(order) };
  placeDocuments(site, workspace);
  placeEarlierProduct(workspace, order);
  workspace.tenant = folder;

  const env = {
    PAWL_TASK_ID: order.task,
    PAWL_ATTEMPT: String(attempt.number),
    PAWL_ACTION: attempt.action,
    ...(order.reporting && { PAWL_PRODUCT_FILE: productFileOf(workspace) }),
  };
  const checks = order.checks.map(({ command }) => command);
  const { agent, budgetUsd } = attempt;
  return runAgent(
    site,
    workspace,
    { agent, folder, prompt, checks, readOnly: false, resume, budgetUsd, env, actions, secret },
    signal,
  );
}

function lostSecret({ task }: AttemptOrder): Failure {
  const message = `The secret for task ${task} was gone before its agent started.`;
  return { kind: "needs-secret", message, fix: "Give it again." };
}
