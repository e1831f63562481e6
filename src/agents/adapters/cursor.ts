import { join } from "node:path";
import { userFolder } from "../../process/sandbox.ts";
import { type Adapter, type AgentState, option } from "../adapter.ts";
import { cursorFormat } from "../formats/cursor.ts";
import type { AgentLaunch, AgentRequest } from "../types.ts";

export const cursor: Adapter = {
  // It is also installed as `agent`, a name too common to take for Cursor.
  program: { name: "cursor-agent", install: "curl https://cursor.com/install -fsS | bash" },
  traits: {
    resumesInOtherFolder: false,
    reportsCost: false,
    reportsTokens: true,
    authFix: "Run `cursor-agent login`, or set CURSOR_API_KEY.",
  },
  format: cursorFormat,
  // Its rules live only in the user's settings or the repository, and Pawl writes to neither.
  restrictable: false,
  state,
  launch,
};

function state(): AgentState {
  const folder = userFolder("CURSOR_CONFIG_DIR", ".cursor");
  return {
    folders: [folder, join(userFolder("XDG_CONFIG_HOME", ".config"), "cursor")],
    settings: [join(folder, "hooks.json"), join(folder, "mcp.json")],
  };
}

function launch({ agent, readOnly, resume }: AgentRequest): AgentLaunch {
  return {
    argv: [
      ...["cursor-agent", "-p", "--output-format", "stream-json", "--trust"],
      // Without --force it only proposes edits.
      ...(readOnly ? ["--mode", "ask"] : ["--force"]),
      ...option("--model", agent.model),
      ...option("--resume", resume?.id),
      ...(agent.args ?? []),
    ],
    env: {},
  };
}
