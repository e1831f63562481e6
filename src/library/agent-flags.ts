import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { moduleLoaderCommand } from "../agents/module-loader.ts";
import type { RunOptions } from "../app/options.ts";
import { InputError } from "../core/errors.ts";
import { shellQuote } from "../core/shell.ts";
import type { RunPlanOptions } from "./api.d.ts";

type AgentFlags = Pick<RunOptions, "agent" | "agentCommand" | "agentFormat">;

/** A module becomes a command, so that it can be stopped, and adopted after a crash, like any other agent. */
export function agentFlagsOf(agent: RunPlanOptions["agent"], root: string): AgentFlags {
  if (agent === undefined || typeof agent === "string") return { agent };
  if ("command" in agent) return { agentCommand: agent.command, agentFormat: agent.format };
  if (!("module" in agent)) {
    throw new InputError({
      message: "The agent is not a name, a { command } or a { module }.",
      fix: "Make a function the default export of a file of its own, and pass { module: FILE }.",
    });
  }

  // `import.meta.resolve` gives a URL as a string.
  const name = String(agent.module);
  const file = name.startsWith("file:") ? fileURLToPath(name) : resolve(root, name);
  if (!existsSync(file))
    throw new InputError({ file, message: "There is no such agent module.", fix: "Correct its path." });
  return { agentCommand: `${moduleLoaderCommand()} ${shellQuote(file)}` };
}
