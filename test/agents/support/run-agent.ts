import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { launchAgent } from "../../../src/agents/launch-agent.ts";
import type { AgentRequest, AgentSummary } from "../../../src/agents/types.ts";
import { watchAgent } from "../../../src/agents/watch-agent.ts";
import { hasCode } from "../../../src/core/errors.ts";
import type { Phase } from "../../../src/process/watcher.ts";
import { withEnv } from "./rig.ts";

export interface OutputLine {
  stream: "stdout" | "stderr";
  line: string;
}

export interface AgentRun {
  summary: AgentSummary;
  phase: Phase;
  output: OutputLine[];
  exitCode: number | null;
}

export interface RunOptions {
  env: Record<string, string>;
  prompt: string;
  /** Stops the agent when it settles. */
  stop?: Promise<unknown>;
  /** Stops the agent as soon as it holds. */
  until?: (summary: AgentSummary) => boolean;
}

const BRIDGE = fileURLToPath(new URL("../../../dist/acp-bridge.js", import.meta.url));

/** So that a failing test leaves nothing running. */
const LAST_RESORT_MS = 100_000;

/** A small stand-in for the supervisor: it launches, watches, and ends an agent that is hopeless. */
export async function runAgent(request: AgentRequest, options: RunOptions): Promise<AgentRun> {
  const { workspace, promptFile, writable } = request.places;
  writeFileSync(promptFile, options.prompt);
  const launch = withEnv(options.env, () => launchAgent(request));
  const [program = "", ...args] = launch.argv.map((word) =>
    word.endsWith("/acp-bridge.js") ? BRIDGE : word,
  );
  const stdin = openSync(promptFile, "r");
  const env = { ...options.env, TMPDIR: writable[0], ...launch.env };
  const child = spawn(program, args, { cwd: workspace, env, detached: true, stdio: [stdin, "pipe", "pipe"] });
  closeSync(stdin);

  let closed = false;
  const signal = (name: NodeJS.Signals): void => {
    try {
      if (child.pid !== undefined && !closed) process.kill(-child.pid, name);
    } catch (error) {
      if (!hasCode(error, "ESRCH")) throw error;
    }
  };
  const watcher = watchAgent({ ...request, guarded: request.actions?.guarded });
  const output: OutputLine[] = [];
  for (const stream of ["stdout", "stderr"] as const) {
    const input = child[stream];
    if (input === null) continue;
    createInterface({ input }).on("line", (line) => {
      output.push({ stream, line });
      watcher.read(`${line}\n`, stream);
      if (watcher.phase() === "hopeless" || options.until?.(watcher.summary())) signal("SIGTERM");
    });
  }
  void options.stop?.then(() => signal("SIGTERM"));
  const lastResort = setTimeout(() => signal("SIGKILL"), LAST_RESORT_MS);
  await once(child, "close");
  closed = true;
  clearTimeout(lastResort);
  return { summary: watcher.summary(), phase: watcher.phase(), output, exitCode: child.exitCode };
}
