import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { launchAgent } from "../../agents/launch-agent.ts";
import type { AgentChoice, AgentSummary, Conversation } from "../../agents/types.ts";
import type { WatchRequest } from "../../agents/watch-agent.ts";
import type { ActionRules } from "../../core/action-classes.ts";
import { writeRecord } from "../../process/files.ts";
import type { Workspace } from "../workspaces/workspace.ts";
import type { AgentJob } from "./agent-ending.ts";
import { productFileOf } from "./agent-product.ts";
import { reportFileOf } from "./agent-report.ts";
import { runJob, type Site } from "./site.ts";

export interface Invocation {
  agent: AgentChoice;
  folder: string;
  prompt: string;
  checks: string[];
  readOnly: boolean;
  resume?: Conversation;
  budgetUsd?: number;
  env: Record<string, string>;
  actions?: ActionRules;
  /** The operator's secret answer. */
  secret?: string;
}

/** Makes the invocation's folder, and returns the file that holds its prompt. */
export function openTranscript({
  agent,
  folder,
  prompt,
}: Pick<Invocation, "agent" | "folder" | "prompt">): string {
  const promptFile = join(folder, "prompt.md");
  mkdirSync(folder, { recursive: true });
  writeFileSync(promptFile, prompt);
  // So that `pawl logs` knows how to read the transcript.
  writeRecord(join(folder, "agent.json"), { name: agent.name, format: agent.format });
  return promptFile;
}

export function runAgent(
  site: Site,
  workspace: Workspace,
  invocation: Invocation,
  signal: AbortSignal,
): Promise<AgentJob> {
  const { agent, folder, checks, readOnly, resume, budgetUsd, actions, secret } = invocation;
  const { confinements, limits } = site.settings;
  const promptFile = openTranscript(invocation);

  const places = {
    workspace: workspace.folder,
    promptFile,
    scratch: workspace.scratch,
    writable: [workspace.temp],
    hidden: [site.places.operator],
  };
  const confinement = confinements.get(agent.name) ?? "restricted";
  const launch = launchAgent({ agent, confinement, places, checks, readOnly, resume, budgetUsd, actions });
  const watch: WatchRequest = { agent, resume, guarded: actions?.guarded };
  const job = {
    folder,
    argv: launch.argv,
    cwd: workspace.folder,
    env: {
      ...launch.env,
      ...invocation.env,
      PAWL_PROMPT_FILE: promptFile,
      PAWL_REPORT_FILE: reportFileOf(workspace),
    },
    secrets: secret === undefined ? undefined : { PAWL_ANSWER: secret },
    maskedFiles: [reportFileOf(workspace), productFileOf(workspace)],
    stdinFile: promptFile,
    limits,
    outlivesRunner: !site.settings.endsAgentsWithRunner,
    watch,
  };
  return runJob<AgentSummary>(site, workspace, job, signal);
}
