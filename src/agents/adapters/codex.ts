import { join } from "node:path";
import { packageStores, userFolder } from "../../process/sandbox.ts";
import { type Adapter, type AgentState, option, repeated } from "../adapter.ts";
import { codexFormat } from "../formats/codex.ts";
import { extraFolders } from "../permissions.ts";
import type { AgentLaunch, AgentRequest } from "../types.ts";

export const codex: Adapter = {
  program: { name: "codex", install: "npm install -g @openai/codex" },
  traits: {
    resumesInOtherFolder: true,
    reportsCost: false,
    authFix: "Run `codex login`, or set CODEX_API_KEY to a key that has credit.",
  },
  format: codexFormat,
  restrictable: false,
  ownSandboxProbe: () => ["codex", "sandbox", "--", "true"],
  state,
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
  // Pawl's sandbox holds Codex only where its own does not work.
  if (confinement === "pawl-sandbox") return ["--sandbox", "danger-full-access"];
  if (readOnly) return ["--sandbox", "read-only"];
  if (confinement === "unconfined") return ["--sandbox", "danger-full-access"];
  return [
    ...["--sandbox", "workspace-write"],
    ...["-c", "sandbox_workspace_write.network_access=true"],
    ...["-c", "sandbox_workspace_write.exclude_slash_tmp=true"],
    ...["-c", "sandbox_workspace_write.exclude_tmpdir_env_var=true"],
    ...repeated("--add-dir", [...extraFolders(places), ...packageStores()]),
  ];
}
