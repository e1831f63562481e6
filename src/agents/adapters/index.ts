import { InputError } from "../../core/errors.ts";
import type { Adapter } from "../adapter.ts";
import type { StreamFormat } from "../stream/events.ts";
import type { AgentChoice } from "../types.ts";
import { acp } from "./acp.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { command } from "./command.ts";
import { copilot } from "./copilot.ts";
import { cursor } from "./cursor.ts";
import { gemini } from "./gemini.ts";
import { opencode } from "./opencode.ts";

/** In order of preference, for when the user names none. */
export const ADAPTERS: ReadonlyMap<string, Adapter> = new Map(
  Object.entries({ claude, codex, cursor, gemini, opencode, copilot, acp, command }),
);

export function adapterOf({ name }: AgentChoice): Adapter {
  const adapter = ADAPTERS.get(name);
  if (adapter !== undefined) return adapter;
  throw new InputError({
    message: `There is no agent named "${name}".`,
    fix: `Name one of ${[...ADAPTERS.keys()].join(", ")}.`,
  });
}

/** The adapter whose stream the agent prints: a command may print another's. */
export function streamAdapterOf(choice: AgentChoice): Adapter {
  const imitated = choice.name === "command" ? ADAPTERS.get(choice.format ?? "text") : undefined;
  return imitated ?? adapterOf(choice);
}

/** Undefined for plain text. */
export function formatOf(choice: AgentChoice): StreamFormat | undefined {
  return streamAdapterOf(choice).format;
}
