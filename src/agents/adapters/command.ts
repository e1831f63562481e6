import { shellQuote } from "../../core/shell.ts";
import type { Adapter } from "../adapter.ts";
import type { AgentChoice, AgentLaunch, AgentRequest } from "../types.ts";

/** The user's own command. Its stream is plain text unless the choice names a format. */
export const command: Adapter = {
  traits: {
    resumesInOtherFolder: true,
    reportsCost: false,
    reportsTokens: false,
    authFix: "Give the agent command working credentials.",
  },
  restrictable: false,
  launch,
};

/** The command line with the extra arguments at its end. */
export function commandLine({ command = "", args = [] }: AgentChoice): string {
  return args.length === 0 ? command : [command.trimEnd(), ...args.map(shellQuote)].join(" ");
}

function launch({ agent, readOnly, resume, budgetUsd }: AgentRequest): AgentLaunch {
  return {
    argv: ["sh", "-c", commandLine(agent)],
    // Each is always set, so that a value from an enclosing run cannot leak in.
    env: {
      PAWL_MODEL: agent.model ?? "",
      PAWL_CONVERSATION_ID: resume?.id ?? "",
      PAWL_BUDGET_USD: String(budgetUsd ?? ""),
      PAWL_READ_ONLY: readOnly ? "1" : "",
    },
  };
}
