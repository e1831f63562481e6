import { listPatterns } from "../core/action-classes.ts";
import { splitCommands } from "../core/shell.ts";
import type { AgentPlaces, AgentRequest } from "./types.ts";

/** The commands that an agent may run when it may not run everything. */
export interface AllowedCommands {
  exact: string[];
  /** Allowed alone, and with any arguments. */
  prefixes: string[];
  /** Those of the classes that the operator has allowed, with `*` for any text. */
  patterns: string[];
}

const READ_ONLY_GIT = ["status", "diff", "log", "show", "blame", "ls-files", "rev-parse"].map(
  (subcommand) => `git ${subcommand}`,
);

/** What the agent's permission rules must hold it to. Undefined: it may run any command. */
export function allowedCommands({
  confinement,
  readOnly,
  checks,
  actions,
}: AgentRequest): AllowedCommands | undefined {
  if (readOnly) return { exact: [], prefixes: READ_ONLY_GIT, patterns: [] };
  if (confinement !== "restricted") return undefined;
  // Agents judge each part of `a && b` by itself.
  const parts = checks.flatMap((check) => splitCommands(check, "outer")).map(({ words }) => words.join(" "));
  const exact = new Set([...checks.map((check) => check.trim()), ...parts]);
  return { exact: [...exact], prefixes: READ_ONLY_GIT, patterns: actions?.granted ?? [] };
}

/** What the agent's permission rules must refuse, whatever else they allow. */
export function deniedCommands({ actions }: AgentRequest): string[] {
  return listPatterns(actions?.guarded);
}

/** The folders beside the workspace that the agent may write. */
export function extraFolders({ scratch, writable }: AgentPlaces): string[] {
  return [scratch, ...writable];
}

/** Those paths that a rule without exceptions can deny: the ones that hold none of the agent's places. */
export function deniable(paths: string[], places: AgentPlaces): string[] {
  const needed = [places.workspace, ...extraFolders(places)];
  return paths.filter((path) => !needed.some((place) => `${place}/`.startsWith(`${path}/`)));
}
