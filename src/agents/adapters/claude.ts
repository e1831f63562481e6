import { readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { gitDirOf } from "../../git/checkouts.ts";
import { packageStores, userFolder } from "../../process/sandbox.ts";
import { type Adapter, type AgentState, option, repeated } from "../adapter.ts";
import { claudeFormat } from "../formats/claude.ts";
import { allowedCommands, deniable, deniedCommands, extraFolders } from "../permissions.ts";
import type { Json } from "../stream/json.ts";
import type { AgentLaunch, AgentPlaces, AgentRequest } from "../types.ts";

export const claude: Adapter = {
  program: { name: "claude", install: "npm install -g @anthropic-ai/claude-code" },
  traits: {
    resumesInOtherFolder: true,
    reportsCost: true,
    reportsTokens: true,
    authFix: "Run `claude` and log in, or set ANTHROPIC_API_KEY to a key that has credit.",
  },
  format: claudeFormat,
  restrictable: true,
  // On Linux its sandbox leaves placeholder dotfiles in the workspace, so Pawl's is used there.
  ownSandboxProbe: () =>
    process.platform === "darwin" ? ["sandbox-exec", "-p", "(version 1)(allow default)", "true"] : undefined,
  state,
  launch,
};

function state(): AgentState {
  const folder = userFolder("CLAUDE_CONFIG_DIR", ".claude");
  return {
    folders: [folder],
    ifPresent: [join(homedir(), ".claude.json")],
    settings: ["settings.json", "CLAUDE.md", "hooks", "plugins", "skills"].map((name) => join(folder, name)),
  };
}

function launch(request: AgentRequest): AgentLaunch {
  const { agent, confinement, places, readOnly, resume, budgetUsd } = request;
  const settings = {
    permissions: {
      allow: allowRules(request),
      deny: [
        ...deniable(places.hidden, places).map((folder) => `Read(/${folder}/**)`),
        ...deniedCommands(request).map(bashRule),
      ],
    },
    ...(confinement === "own-sandbox" && { sandbox: sandboxSettings(places, readOnly) }),
  };
  const mode = readOnly
    ? ["--permission-mode", "dontAsk", "--tools", "Read,Grep,Glob,Bash", "--strict-mcp-config"]
    : ["--permission-mode", "acceptEdits"];
  return {
    argv: [
      ...["claude", "-p", "--output-format", "stream-json", "--verbose"],
      ...mode,
      ...repeated("--add-dir", extraFolders(places)),
      ...["--settings", JSON.stringify(settings)],
      ...option("--model", agent.model),
      ...option("--resume", resume?.id),
      ...option("--max-budget-usd", budgetUsd),
      ...(agent.args ?? []),
    ],
    env: {
      // A background command keeps it alive after its result, and can start another turn.
      CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1",
    },
  };
}

function allowRules(request: AgentRequest): string[] {
  const allowed = allowedCommands(request);
  if (allowed === undefined) {
    // Its own sandbox covers only commands, so there the file tools must keep to the workspace.
    const edits = request.confinement === "own-sandbox" ? [] : ["Edit", "Write"];
    return ["Bash", "Read", "WebFetch(domain:*)", "WebSearch", ...edits];
  }
  return [
    ...[...allowed.exact, ...allowed.patterns].map(bashRule),
    ...allowed.prefixes.map((prefix) => `Bash(${prefix} *)`),
  ];
}

function bashRule(command: string): string {
  return `Bash(${command.replace(/[\\()]/g, "\\$&")})`;
}

function sandboxSettings(places: AgentPlaces, readOnly: boolean): Json {
  return {
    enabled: true,
    failIfUnavailable: true,
    allowUnsandboxedCommands: false,
    autoAllowBashIfSandboxed: !readOnly,
    filesystem: {
      allowWrite: [...extraFolders(places), ...packageStores()],
      // By itself it lets commands in a linked worktree write to the shared repository.
      denyWrite: deniable(sharedGitFiles(places.workspace), places),
      denyRead: deniable(places.hidden, places),
    },
    network: { allowLocalBinding: true },
  };
}

/** A linked worktree's `.git` file names `<common dir>/worktrees/<name>`. */
function sharedGitFiles(workspace: string): string[] {
  const commonDir = resolve(gitDirOf(workspace), "../..");
  return readdirSync(commonDir).map((name) => join(commonDir, name));
}
