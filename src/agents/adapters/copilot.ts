import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { userFolder } from "../../process/sandbox.ts";
import { type Adapter, type AgentState, option, repeated } from "../adapter.ts";
import { copilotFormat } from "../formats/copilot.ts";
import { allowedCommands, extraFolders } from "../permissions.ts";
import type { AgentLaunch, AgentRequest } from "../types.ts";

export const copilot: Adapter = {
  program: { name: "copilot", install: "npm install -g @github/copilot" },
  traits: {
    resumesInOtherFolder: false,
    reportsCost: false,
    reportsTokens: false,
    authFix: "Run `copilot login`, or set COPILOT_GITHUB_TOKEN.",
  },
  format: copilotFormat,
  // Its rules name programs, not commands: allowing `npm test` would allow all of `npm`.
  restrictable: false,
  state,
  // It sends nothing that it thinks will overflow the model's context.
  promptLimitBytes: 256 * 1024,
  launch,
};

function state(): AgentState {
  const folder = userFolder("COPILOT_HOME", ".copilot");
  return {
    folders: [folder],
    settings: ["settings.json", "mcp-config.json", "hooks"].map((name) => join(folder, name)),
  };
}

function launch(request: AgentRequest): AgentLaunch {
  const { agent, places, resume } = request;
  const sessionId = resume?.id ?? randomUUID();
  return {
    argv: [
      // It names its conversation only at the very end, too late for one that is stopped.
      ...["sh", "-c", 'echo "$0"; exec "$@"', JSON.stringify({ type: "pawl.session", sessionId })],
      // With -p it would ignore stdin, and an argument cannot hold a long prompt.
      ...["copilot", "--output-format", "json", "--no-ask-user", "--no-auto-update"],
      ...permissionOptions(request),
      ...repeated("--add-dir", extraFolders(places)),
      ...option("--model", agent.model),
      `${resume === undefined ? "--session-id" : "--resume"}=${sessionId}`,
      ...(agent.args ?? []),
    ],
    env: {},
  };
}

function permissionOptions(request: AgentRequest): string[] {
  const allowed = allowedCommands(request);
  if (allowed === undefined) return ["--allow-all-tools", "--allow-all-paths", "--allow-all-urls"];
  return ["--deny-tool=write", ...allowed.prefixes.map((prefix) => `--allow-tool=shell(${prefix})`)];
}
