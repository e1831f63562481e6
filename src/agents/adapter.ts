import type { StreamFormat } from "./stream/events.ts";
import type { AgentLaunch, AgentRequest } from "./types.ts";

export interface AgentTraits {
  /** Whether a conversation can go on in a workspace other than the one where it began. */
  resumesInOtherFolder: boolean;
  reportsCost: boolean;
  reportsTokens: boolean;
  /** What to do about an `auth` fault, as one sentence. */
  authFix: string;
}

/** Where an agent keeps its own files, which Pawl's sandbox must let it write. */
export interface AgentState {
  folders: string[];
  /** Writable too, but never created. */
  ifPresent?: string[];
  /** Settings among them that could make the agent run commands later, outside the sandbox. */
  settings?: string[];
}

/** Everything that Pawl knows about one kind of agent. */
export interface Adapter {
  /** Absent for the kinds that run the user's own command. */
  program?: { name: string; install: string };
  traits: AgentTraits;
  /** Absent for plain text. */
  format?: StreamFormat;
  /** Whether its permission rules can hold it to edits, the checks and read-only git. */
  restrictable: boolean;
  /** A command that succeeds where the agent's own sandbox works, if that is the one to use here. */
  ownSandboxProbe?(): string[] | undefined;
  /** Absent for the kinds that run the user's own command. */
  state?(): AgentState;
  /** The longest prompt that it accepts on stdin, where it has a limit. */
  promptLimitBytes?: number;
  /** The launch, before Pawl's sandbox wraps it. */
  launch(request: AgentRequest): AgentLaunch;
}

/** An option and its value, or nothing when there is no value. */
export function option(name: string, value: string | number | undefined): string[] {
  return value === undefined ? [] : [name, String(value)];
}

/** An option once for each value. */
export function repeated(name: string, values: string[]): string[] {
  return values.flatMap((value) => [name, value]);
}
