import { fileURLToPath } from "node:url";
import { type Adapter, option } from "../adapter.ts";
import { acpFormat } from "../formats/acp.ts";
import type { AgentLaunch, AgentRequest } from "../types.ts";
import { commandLine } from "./command.ts";

/** Any agent that speaks the Agent Client Protocol, driven by Pawl's bridge program. */
export const acp: Adapter = {
  traits: {
    resumesInOtherFolder: false,
    reportsCost: false,
    reportsTokens: false,
    authFix: "Log in with the agent's own command, or set its API key.",
  },
  format: acpFormat,
  // The protocol lets an agent ask for permission, but does not oblige it to.
  restrictable: false,
  launch,
};

function launch({ agent, readOnly, resume }: AgentRequest): AgentLaunch {
  // The build puts the bridge beside every other chunk.
  const bridge = fileURLToPath(new URL("acp-bridge.js", import.meta.url));
  return {
    argv: [
      ...[process.execPath, bridge],
      ...option("--model", agent.model),
      ...option("--resume", resume?.id),
      ...(readOnly ? ["--read-only"] : []),
      ...["--", commandLine(agent)],
    ],
    env: {},
  };
}
