import type { ActionRules, SensitiveAction } from "../core/action-classes.ts";
import type { Usage } from "../core/usage.ts";

/** Which agent to run: a known program by name, or the user's own command. */
export interface AgentChoice {
  /** `claude`, `codex`, `cursor`, `gemini`, `opencode`, `copilot`, `acp` or `command`. */
  name: string;
  /** For `command` and `acp`: what runs under `sh -c`. */
  command?: string;
  /** For `command`: the stream that it prints, `text` or a known program's name. */
  format?: string;
  model?: string;
  /** Extra arguments for the program. */
  args?: string[];
}

/**
 * - `own-sandbox`: the agent's sandbox holds it.
 * - `pawl-sandbox`: Pawl wraps it in bubblewrap.
 * - `restricted`: no sandbox, so it may edit files and run only the checks and read-only git.
 * - `unconfined`: it may run anything.
 */
export type Confinement = "own-sandbox" | "pawl-sandbox" | "restricted" | "unconfined";

/** One conversation with an agent, which a later attempt can resume. */
export interface Conversation {
  id: string;
  /** The totals that the agent last reported, so that resuming counts nothing twice. */
  totals: Usage;
}

/** The places that one invocation may touch. All paths are absolute and exist. */
export interface AgentPlaces {
  workspace: string;
  /** Holds the prompt. It is also the job's stdin, unless the launch says otherwise. */
  promptFile: string;
  /** Writable, and private to this invocation. It holds the report file. */
  scratch: string;
  /** Further writable folders, such as the workspace's temp folder. */
  writable: string[];
  /** Folders that the agent must not read, such as the operator's secrets. */
  hidden: string[];
}

export interface AgentRequest {
  agent: AgentChoice;
  confinement: Confinement;
  places: AgentPlaces;
  /** The pinned checks, which a restricted agent may run. */
  checks: string[];
  /** A reviewer reads and answers; it changes nothing. */
  readOnly: boolean;
  resume?: Conversation;
  /** What is left of the tightest budget, for agents that can stop themselves. */
  budgetUsd?: number;
  actions?: ActionRules;
}

export interface AgentLaunch {
  argv: string[];
  /** Added to the user's environment. */
  env: Record<string, string>;
}

/** Why an agent could not work, read from its structured records and never from its prose. */
export interface Fault {
  kind: "auth" | "rate-limited" | "provider-unavailable" | "budget" | "conversation-lost" | "agent-crash";
  message: string;
  /** When a limit lifts, in epoch milliseconds. */
  resetsAt?: number;
}

/** What an agent's output has said so far. */
export interface AgentSummary {
  conversation?: Conversation;
  /** This invocation's share alone. */
  usage: Usage;
  /** One short line for the live table. */
  lastAction?: string;
  /** The agent's last message, cut to a bounded size. */
  finalText: string;
  /** Whether a terminal record was seen, of success or failure. */
  finished: boolean;
  fault?: Fault;
  /** What its permission rules refused. */
  denials: string[];
  /** The commands that it called and that need confirmation. Absent when there is none. */
  actions?: SensitiveAction[];
}
