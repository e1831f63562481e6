import { basename, join } from "node:path";
import { userFolder } from "../process/sandbox.ts";
import type { AgentState } from "./adapter.ts";
import { ADAPTERS, adapterOf } from "./adapters/index.ts";
import type { AgentChoice } from "./types.ts";

/** Where the agent keeps its own files. For a command, this is a guess from the programs that it names. */
export function statesOf(choice: AgentChoice): AgentState[] {
  const own = adapterOf(choice).state?.();
  if (own !== undefined) return [own];
  const command = choice.command ?? "";
  const words = command.split(/\W+/);
  const named = [...ADAPTERS].flatMap(([name, { state }]) =>
    words.includes(name) && state ? [state()] : [],
  );
  return [...named, usualState(basename(command.trim().split(/\s+/)[0] ?? ""))];
}

function usualState(program: string): AgentState {
  if (!/^\w[\w.-]*$/.test(program)) return { folders: [] };
  const roots = [userFolder("XDG_DATA_HOME", ".local/share"), userFolder("XDG_STATE_HOME", ".local/state")];
  return { folders: [], ifPresent: roots.map((root) => join(root, program)) };
}
