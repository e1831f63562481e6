import { join } from "node:path";
import type { AgentSummary } from "../../agents/types.ts";
import { type Places, runFolder } from "../../config/places.ts";
import type { Repository } from "../../git/repository.ts";
import { adoptJob } from "../../process/jobs/adopt-job.ts";
import type { Supervisor } from "../../process/jobs/supervisor.ts";
import type {
  CheckOrder,
  CheckReport,
  CheckResult,
  Consultation,
  ConsultOrder,
  Executor,
} from "../executor.ts";
import { claimPool, releasePool } from "../workspaces/pool-claim.ts";
import { Workspace } from "../workspaces/workspace.ts";
import { WorkspacePool } from "../workspaces/workspace-pool.ts";
import { type AgentJob, priceUsage, readEnding } from "./agent-ending.ts";
import { readReport } from "./agent-report.ts";
import { runLocalAttempt } from "./local-attempt.ts";
import { runCheck } from "./local-checks.ts";
import { placeDocuments, prepareWorkspace } from "./prepare-workspace.ts";
import { runAgent } from "./run-agent.ts";
import { type LocalSettings, retryIfSupervisorLost, type Site } from "./site.ts";

export interface LocalOptions {
  /** The run that the workspaces are claimed for. The caller holds its lock. */
  run: string;
  repository: Repository;
  places: Places;
  supervisor: Supervisor;
  settings: LocalSettings & { jobs: number };
}

/** One pool of workspaces, for work under any settings. */
export interface Workshop {
  /** The output of its checks, setups and hooks goes under the folder. */
  executorFor(settings: LocalSettings, folder: string): Omit<Executor, "close">;
  close: Executor["close"];
}

/** Runs agents and checks on this machine, in pooled worktrees. No agent ever enters a check's. */
export function createLocalExecutor({ settings, ...options }: LocalOptions): Executor {
  const { executorFor, close } = openWorkshop(options, settings.jobs);
  return { ...executorFor(settings, join(runFolder(options.places, options.run), "checks")), close };
}

export function openWorkshop({ run, ...shared }: Omit<LocalOptions, "settings">, jobs: number): Workshop {
  const { repository, places } = shared;
  const session = Date.now().toString(36);
  let commands = 0;

  const pool = claimPool(places, run);
  const open = (kind: string, number: number): Workspace =>
    new Workspace(repository, places, join(pool, `${kind}-${number}`));
  // One more than the jobs, for the merge queue.
  const forChecks = new WorkspacePool((number) => open("check", number), jobs + 1);
  const forReviews = new WorkspacePool((number) => open("review", number), jobs);
  const slots: Workspace[] = [];
  const slotWorkspace = (slot: number): Workspace => {
    slots[slot] ??= open("agent", slot);
    return slots[slot];
  };

  return {
    executorFor(settings, folder) {
      const site: Site = {
        ...shared,
        settings,
        newJobFolder: () => join(folder, `${session}-${++commands}`),
      };
      return {
        async warmUp(commit, count) {
          await Promise.all(
            Array.from({ length: count }, (_, index) => slotWorkspace(index + 1).warmUp(commit)),
          );
        },
        attempt: (order, signal) => runLocalAttempt(site, slotWorkspace(order.attempt.slot), order, signal),
        check: (order, signal) => retryIfSupervisorLost(() => check(site, forChecks, order, signal)),
        consult: (order, signal) => consult(site, forReviews, order, signal),
      };
    },
    async close({ hasUnsavedWork }) {
      if (!hasUnsavedWork) releasePool(pool);
    },
  };
}

function check(
  site: Site,
  pool: WorkspacePool,
  { commit, checks }: CheckOrder,
  signal: AbortSignal,
): Promise<CheckReport> {
  return pool.lend(
    (workspace) => prepareWorkspace(site, workspace, commit, signal),
    async (workspace, { setupFailure }) => {
      if (setupFailure !== undefined) return { setupFailure };
      const results: CheckResult[] = [];
      for (const each of checks) results.push(await runCheck(site, workspace, each, signal));
      return { results };
    },
  );
}

async function consult(
  site: Site,
  pool: WorkspacePool,
  order: ConsultOrder,
  signal: AbortSignal,
): Promise<Consultation> {
  const { agent, folder, commit } = order;
  let reportedUsd: number | undefined;
  const ask = async (workspace: Workspace): Promise<AgentJob> => {
    signal.throwIfAborted();
    placeDocuments(site, workspace);
    const ended = await runAgent(site, workspace, { ...order, checks: [], readOnly: true }, signal);
    reportedUsd = readReport(workspace).costUsd;
    return ended;
  };
  // It only reads, so it needs no setup.
  const job =
    (await adoptJob<AgentSummary>(folder, signal)) ??
    (await pool.lend((workspace) => workspace.reset(commit), ask));

  const end = readEnding(job, agent, site.settings.limits);
  const unfinished =
    end.how === "finished"
      ? undefined
      : ({ kind: "agent-crash", message: "The agent was stopped." } as const);
  return {
    answer: job.summary?.finalText ?? "",
    usage: priceUsage({ costUsd: reportedUsd, ...job.summary?.usage }, agent, site.settings.prices),
    failure: end.how === "failed" ? end.failure : unfinished,
  };
}
