import { chmodSync, mkdirSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { installedAgents, resolveAgent, traitsOf } from "../../src/agents/registry.ts";
import type { AgentChoice } from "../../src/agents/types.ts";
import { InputError } from "../../src/core/errors.ts";
import { envWithPrograms } from "./support/fake-programs.ts";
import { withEnv } from "./support/rig.ts";

test("with no choice, takes the most preferred agent that is installed", () => {
  const env = envWithPrograms({ opencode: 0, "cursor-agent": 0 });
  expect(withEnv(env, () => resolveAgent(undefined))).toEqual({ name: "cursor" });
  expect(withEnv(env, installedAgents)).toEqual([
    { name: "cursor", path: join(env.PATH, "cursor-agent") },
    { name: "opencode", path: join(env.PATH, "opencode") },
  ]);
});

test("takes no folder, no file that cannot run, and nothing from a relative PATH entry", () => {
  const env = envWithPrograms({ codex: 0 });
  expect(withEnv({ PATH: relative(".", env.PATH) }, installedAgents)).toEqual([]);
  chmodSync(join(env.PATH, "codex"), 0o644);
  mkdirSync(join(env.PATH, "claude"));
  expect(withEnv(env, installedAgents)).toEqual([]);
});

test.each<[AgentChoice | undefined, RegExp]>([
  [undefined, /No coding agent.*--agent-command/s],
  [{ name: "constructor" }, /no agent named "constructor".*claude, codex/s],
  [{ name: "codex" }, /not on PATH.*npm install -g @openai\/codex/s],
  [{ name: "claude", format: "text" }, /takes no command or format/],
  [{ name: "acp" }, /needs a command/],
  [{ name: "command", command: " " }, /needs a command/],
  [{ name: "command", command: "x", format: "xml" }, /no agent format named "xml".*text, claude/s],
])("refuses %o and names the fix", (choice, message) => {
  const resolve = (): AgentChoice => withEnv(envWithPrograms({}), () => resolveAgent(choice));
  expect(resolve).toThrow(InputError);
  expect(resolve).toThrow(message);
});

test("a command reports cost when its format does", () => {
  expect(traitsOf({ name: "command", command: "x" }).reportsCost).toBe(false);
  expect(traitsOf({ name: "command", command: "x", format: "claude" }).reportsCost).toBe(true);
});
