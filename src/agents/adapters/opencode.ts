import { join } from "node:path";
import { userFolder } from "../../process/sandbox.ts";
import { type Adapter, type AgentState, option } from "../adapter.ts";
import { opencodeFormat } from "../formats/opencode.ts";
import { allowedCommands, deniedCommands, extraFolders } from "../permissions.ts";
import type { Json } from "../stream/json.ts";
import type { AgentLaunch, AgentRequest } from "../types.ts";

export const opencode: Adapter = {
  program: { name: "opencode", install: "npm install -g opencode-ai" },
  traits: {
    resumesInOtherFolder: false,
    reportsCost: true,
    reportsTokens: true,
    authFix: "Run `opencode auth login`, or set the provider's API key.",
  },
  format: opencodeFormat,
  restrictable: true,
  state,
  launch,
};

function state(): AgentState {
  const config = join(userFolder("XDG_CONFIG_HOME", ".config"), "opencode");
  const roots = [userFolder("XDG_DATA_HOME", ".local/share"), userFolder("XDG_STATE_HOME", ".local/state")];
  return {
    folders: [config, ...roots.map((root) => join(root, "opencode"))],
    settings: ["opencode.json", "opencode.jsonc", "AGENTS.md", "plugins"].map((name) => join(config, name)),
  };
}

function launch(request: AgentRequest): AgentLaunch {
  const { agent, resume } = request;
  return {
    argv: [
      // Giving a title saves the request that would make one up.
      ...["opencode", "run", "--format", "json", "--title", "Pawl"],
      // Only its log tells of a request that it is retrying.
      ...["--print-logs", "--log-level", "ERROR"],
      ...option("--model", agent.model),
      ...option("--session", resume?.id),
      ...(agent.args ?? []),
    ],
    env: { OPENCODE_PERMISSION: JSON.stringify(permissions(request)) },
  };
}

/** No rule is left at "ask", which would end the run at once. */
function permissions(request: AgentRequest): Json {
  const allowed = allowedCommands(request);
  const always = { question: "deny", doom_loop: "deny" };
  const denied = Object.fromEntries(deniedCommands(request).map((pattern) => [pattern, "deny"]));
  if (allowed === undefined)
    return { ...always, edit: "allow", bash: { "*": "allow", ...denied }, external_directory: "allow" };
  const commands = [
    ...allowed.exact,
    ...allowed.patterns,
    ...allowed.prefixes.map((prefix) => `${prefix} *`),
  ];
  return {
    ...always,
    edit: request.readOnly ? "deny" : "allow",
    bash: { ...allowOnly(commands), ...denied },
    external_directory: allowOnly(extraFolders(request.places).map((folder) => `${folder}/*`)),
    webfetch: "deny",
  };
}

/** The last rule that matches wins. */
function allowOnly(patterns: string[]): Json {
  return Object.fromEntries([["*", "deny"], ...patterns.map((pattern) => [pattern, "allow"])]);
}
