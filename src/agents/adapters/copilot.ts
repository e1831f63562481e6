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
    authFix: "Run `copilot login`, or set COPILOT_GITHUB_TOKEN.",
  },
  format: copilotFormat,
  restrictable: true,
  state,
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
  return {
    argv: [
      // With -p it would ignore stdin, and an argument cannot hold a long prompt.
      ...["copilot", "--output-format", "json", "--no-ask-user", "--no-auto-update"],
      ...permissionOptions(request),
      ...repeated("--add-dir", extraFolders(places)),
      ...option("--model", agent.model),
      ...(resume === undefined ? [] : [`--resume=${resume.id}`]),
      ...(agent.args ?? []),
    ],
    env: {},
  };
}

function permissionOptions(request: AgentRequest): string[] {
  const allowed = allowedCommands(request);
  if (allowed === undefined) return ["--allow-all-tools", "--allow-all-paths", "--allow-all-urls"];
  const commands = [...allowed.exact, ...allowed.prefixes];
  return [
    "--disallow-temp-dir",
    request.readOnly ? "--deny-tool=write" : "--allow-tool=write",
    ...commands.map((command) => `--allow-tool=shell(${command})`),
  ];
}
