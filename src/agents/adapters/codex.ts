import { join } from "node:path";
import { packageStores, userFolder } from "../../process/sandbox.ts";
import { type Adapter, type AgentState, option } from "../adapter.ts";
import { codexFormat } from "../formats/codex.ts";
import { extraFolders } from "../permissions.ts";
import type { AgentLaunch, AgentRequest } from "../types.ts";

const PROFILE = "pawl";

const GUARDED_NAMES = [".git", ".agents", ".aws", ".codex"];

type PathRule = [path: string, access: "read" | "write" | "deny"];

export const codex: Adapter = {
  program: { name: "codex", install: "npm install -g @openai/codex" },
  traits: {
    resumesInOtherFolder: true,
    reportsCost: false,
    reportsTokens: true,
    authFix: "Run `codex login`, or set CODEX_API_KEY to a key that has credit.",
  },
  format: codexFormat,
  restrictable: false,
  // Naming the profile fails on a version that would ignore it.
  ownSandboxProbe: () => ["codex", "sandbox", ...profileOptions([]), "-P", PROFILE, "--", "true"],
  state,
  promptLimitBytes: 1024 * 1024,
  launch,
};

function state(): AgentState {
  const folder = userFolder("CODEX_HOME", ".codex");
  return { folders: [folder], settings: [join(folder, "config.toml")] };
}

function launch(request: AgentRequest): AgentLaunch {
  const { agent, places, resume } = request;
  return {
    argv: [
      // Without --cd, a resumed conversation runs in the folder where it began.
      ...["codex", "exec", "--json", "--cd", places.workspace],
      ...["-c", 'approval_policy="never"'],
      ...sandboxOptions(request),
      ...option("--model", agent.model),
      ...(agent.args ?? []),
      // Every option must come before this subcommand.
      ...option("resume", resume?.id),
      "-",
    ],
    env: {},
  };
}

function sandboxOptions({ confinement, places, readOnly }: AgentRequest): string[] {
  if (confinement !== "own-sandbox") {
    // Pawl's sandbox holds Codex only where its own does not work.
    const mode = readOnly && confinement === "unconfined" ? "read-only" : "danger-full-access";
    return ["--sandbox", mode];
  }
  return profileOptions([
    ...places.hidden.map((folder): PathRule => [folder, "deny"]),
    ...[...extraFolders(places), ...packageStores()].flatMap(allowWholeFolder),
    [places.workspace, readOnly ? "read" : "write"],
    [join(places.workspace, ".git"), "read"],
  ]);
}

/**
 * Codex guards these names in a writable folder with placeholders, made and removed around each command.
 * In a folder that parallel agents share, one's removal fails another's command. A rule for the name stops that.
 */
function allowWholeFolder(folder: string): PathRule[] {
  return [folder, ...GUARDED_NAMES.map((name) => join(folder, name))].map((path) => [path, "write"]);
}

/** Unlike `--sandbox workspace-write`, a permission profile can hide folders. */
function profileOptions(rules: PathRule[]): string[] {
  const entries = [...new Map([[":root", "read"], ...rules])];
  const filesystem = entries.map(([path, access]) => `${JSON.stringify(path)} = "${access}"`).join(", ");
  return [
    ...["-c", `default_permissions="${PROFILE}"`],
    ...["-c", `permissions.${PROFILE}={ filesystem = { ${filesystem} }, network = { enabled = true } }`],
  ];
}
