import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import type { AgentPlaces, AgentRequest } from "../../../src/agents/types.ts";

/** A repository with one linked workspace, and the folders that go with it. */
export interface Rig {
  root: string;
  checkout: string;
  temp: string;
  secrets: string;
  places: AgentPlaces;
}

export function git(folder: string, ...args: string[]): string {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
  return execFileSync("git", [...identity, ...args], { cwd: folder, env, encoding: "utf8" });
}

/** An empty folder, which is removed when the current test ends. */
export function createRoot(): string {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "pawl-agent-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true, maxRetries: 5 }));
  return root;
}

export function createRig(): Rig {
  const root = createRoot();
  const folder = (name: string): string => {
    mkdirSync(join(root, name));
    return join(root, name);
  };
  const checkout = folder("checkout");
  const temp = folder("temp");
  const secrets = folder("secrets");
  const workspace = join(root, "workspace");
  git(checkout, "init", "--quiet");
  git(checkout, "commit", "--quiet", "--allow-empty", "--message", "First commit");
  git(checkout, "worktree", "add", "--quiet", "--detach", workspace);
  const promptFile = join(root, "prompt.md");
  writeFileSync(promptFile, "");
  return {
    root,
    checkout,
    temp,
    secrets,
    places: { workspace, promptFile, scratch: folder("scratch"), writable: [temp], hidden: [secrets] },
  };
}

export function requestIn(
  rig: Rig,
  request: Partial<AgentRequest> & Pick<AgentRequest, "agent">,
): AgentRequest {
  return { confinement: "unconfined", places: rig.places, checks: [], readOnly: false, ...request };
}

/** Runs synchronous code as if Pawl had been started in this environment. */
export function withEnv<Result>(env: Record<string, string>, action: () => Result): Result {
  const original = { ...process.env };
  replaceEnv(env);
  try {
    return action();
  } finally {
    replaceEnv(original);
  }
}

/** In place, since `os.homedir()` reads the real environment and not `process.env`. */
function replaceEnv(env: NodeJS.ProcessEnv): void {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
}
