import { join } from "node:path";
import type { Confinement } from "../../agents/types.ts";
import type { Price } from "../../config/config-schema.ts";
import type { Places } from "../../config/places.ts";
import type { Check } from "../../core/contract.ts";
import type { Repository } from "../../git/repository.ts";
import type { Job, JobResult } from "../../process/jobs/job.ts";
import type { Supervisor } from "../../process/jobs/supervisor.ts";
import { sandboxed } from "../../process/sandbox.ts";
import type { Workspace } from "../workspaces/workspace.ts";

// A check that has exited gets this long for its children to finish printing.
export const COMMAND_GRACE_MS = 200;

export interface LocalSettings {
  limits: { idleMs: number; wallMs: number; graceMs: number; checkMs: number };
  /** Absent: detected from each tree, in `projectFolder`. */
  setup?: Check;
  projectFolder?: string;
  /** Untracked files of the user's checkout that every workspace gets. */
  copies: string[];
  /** The plan and its documents, by path, as the user has them. Agents' workspaces get them. */
  documents: Map<string, Buffer>;
  /** Files and folders whose edits never land. */
  reserved: string[];
  /** By agent name. */
  confinements: Map<string, Confinement>;
  confinesChecks: boolean;
  /** Variables that every job finds empty. The supervisor keeps them, so it still masks their values. */
  withheld?: string[];
  prices: Record<string, Price>;
  /** For a worker: once it is dead, nobody wants its agents' results. */
  endsAgentsWithRunner?: boolean;
}

/** What everything that runs on this machine shares. */
export interface Site {
  repository: Repository;
  places: Places;
  settings: LocalSettings;
  supervisor: Supervisor;
  /** A new folder for a check, a setup or a hook. */
  newJobFolder(): string;
}

/** The supervisor lost a job because it was itself killed. The work is worth another try. */
class SupervisorLost extends Error {
  constructor() {
    super("The supervisor process was killed.");
  }
}

export function runJob<Summary>(
  site: Site,
  workspace: Workspace,
  job: Job,
  signal: AbortSignal,
): Promise<JobResult<Summary>> {
  workspace.admit(job.folder);
  const emptied = Object.fromEntries(site.settings.withheld?.map((name) => [name, ""]) ?? []);
  return site.supervisor.run({ ...job, env: { ...emptied, ...workspace.env, ...job.env } }, signal);
}

interface ShellCommand extends Check {
  /** Whether the sandbox covers it, when the user has asked for that. */
  isConfinable: boolean;
}

/** Runs a check, a setup or a hook. Rejects when the signal aborts. */
export async function runCommand(
  site: Site,
  workspace: Workspace,
  { command, folder = "", isConfinable }: ShellCommand,
  signal: AbortSignal,
): Promise<JobResult & { folder: string }> {
  const { settings, places } = site;
  const argv = ["/bin/sh", "-c", command];
  const writable = [workspace.folder, workspace.temp, `${workspace.folder}.git`];
  const sandbox = { writable, readOnly: [join(workspace.folder, ".git")], hidden: [places.operator] };
  const job: Job = {
    folder: site.newJobFolder(),
    argv: isConfinable && settings.confinesChecks ? sandboxed(argv, sandbox) : argv,
    cwd: join(workspace.folder, folder),
    env: { CI: "1" },
    limits: { wallMs: settings.limits.checkMs, graceMs: COMMAND_GRACE_MS },
    outlivesRunner: false,
  };
  const result = await runJob(site, workspace, job, signal);
  signal.throwIfAborted();
  if (result.ending === "lost" || result.ending === "stopped") throw new SupervisorLost();
  return { ...result, folder: job.folder };
}

export async function retryIfSupervisorLost<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof SupervisorLost) return work();
    throw error;
  }
}
