import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { launchAgent } from "../../src/agents/launch-agent.ts";
import { allowedCommands } from "../../src/agents/permissions.ts";
import { AGENT_NAMES } from "../../src/agents/registry.ts";
import type { AgentRequest } from "../../src/agents/types.ts";
import { toolFolder } from "../support/real-agents.ts";
import { MACHINE_SANDBOXES } from "./support/real-session.ts";
import { createRig, type Rig, requestIn, withEnv } from "./support/rig.ts";
import { runAgent } from "./support/run-agent.ts";

const MEGABYTE_PROMPT = "x".repeat(1_100_000);

function envOf(rig: Rig): Record<string, string> {
  return { HOME: rig.root, PATH: toolFolder(join(rig.root, "tools")) };
}

function argvOf(request: Partial<AgentRequest> & Pick<AgentRequest, "agent">): string[] {
  const rig = createRig();
  return withEnv(envOf(rig), () => launchAgent(requestIn(rig, request))).argv;
}

async function outputOf(rig: Rig, command: string, request: Partial<AgentRequest> = {}): Promise<string> {
  const full = requestIn(rig, { agent: { name: "command", command }, ...request });
  return (await runAgent(full, { env: envOf(rig), prompt: MEGABYTE_PROMPT })).summary.finalText;
}

test.each(AGENT_NAMES)("%s gets its extra arguments, and no flag that bypasses permissions", (name) => {
  const line = argvOf({ agent: { name, command: "agent", args: ["--extra"] } }).join(" ");
  expect(line).toContain("--extra");
  expect(line).not.toMatch(/dangerously|bypass|yolo/i);
});

test.each(["codex", "cursor", "copilot", "acp", "command"])("%s is never launched as restricted", (name) => {
  expect(() => argvOf({ agent: { name, command: "agent" }, confinement: "restricted" })).toThrow(
    "--unconfined",
  );
});

test("cursor gets its prompt on stdin, and may edit unless it reviews", async () => {
  const rig = createRig();
  const env = envOf(rig);
  const script = '#!/bin/sh\necho "{\\"type\\":\\"result\\",\\"result\\":\\"$(wc -c | tr -d " ") $*\\"}"\n';
  writeFileSync(join(env.PATH ?? "", "cursor-agent"), script, { mode: 0o755 });
  const run = async (request: Partial<AgentRequest>): Promise<string> => {
    const full = requestIn(rig, { agent: { name: "cursor", model: "m" }, ...request });
    return (await runAgent(full, { env, prompt: MEGABYTE_PROMPT })).summary.finalText;
  };
  const start = "1100000 -p --output-format stream-json --trust";
  expect(await run({ resume: { id: "c", totals: {} } })).toBe(`${start} --force --model m --resume c`);
  expect(await run({ readOnly: true })).toBe(`${start} --mode ask --model m`);
});

test("a restricted agent may run each part of a check, split only outside quotes", () => {
  const check = `cd web && node -e "a; b" 2>&1 | grep 'x|y'`;
  const request = requestIn(createRig(), {
    agent: { name: "claude" },
    confinement: "restricted",
    checks: [check],
  });
  expect(allowedCommands(request)?.exact).toEqual([check, "cd web", 'node -e "a; b" 2>&1', "grep 'x|y'"]);
});

describe("a command", () => {
  test("gets a prompt of over 1 MB", async () => {
    expect((await outputOf(createRig(), "wc -c")).trim()).toBe("1100000");
  });

  test("is told its model, conversation, budget and role, and gets its arguments as plain words", async () => {
    const command = "echo $PAWL_MODEL $PAWL_CONVERSATION_ID $PAWL_BUDGET_USD $PAWL_READ_ONLY";
    const agent = { name: "command", command, model: "m", args: ["$HOME; it's"] };
    const request = { agent, resume: { id: "c", totals: {} }, budgetUsd: 2.5, readOnly: true };
    expect(await outputOf(createRig(), command, request)).toBe("m c 2.5 1 $HOME; it's");
  });
});

describe.runIf(MACHINE_SANDBOXES)("a command in Pawl's sandbox", () => {
  const confinement = "pawl-sandbox";

  test("writes its workspace and reads the repository, but changes neither it nor the link to it", async () => {
    const rig = createRig();
    const command =
      "touch a; echo broken > .git; git branch b; touch ../checkout/c; git branch --list b; git log --format=%s";
    expect(await outputOf(rig, command, { confinement })).toBe("First commit");
    expect([join(rig.places.workspace, "a"), join(rig.checkout, "c")].map(existsSync)).toEqual([true, false]);
  });

  test("as a reviewer, reads a workspace inside a hidden folder and cannot write it", async () => {
    const rig = createRig();
    const places = { ...rig.places, hidden: [rig.root] };
    const request = requestIn(rig, {
      agent: { name: "command", command: "touch a; ls -A" },
      confinement,
      places,
    });
    const env = { HOME: rig.root, PATH: envOf(createRig()).PATH ?? "" };
    expect((await runAgent({ ...request, readOnly: true }, { env, prompt: "" })).summary.finalText).toBe(
      ".git",
    );
  });

  test("may write the state of an agent that it names, but not that agent's settings", async () => {
    const rig = createRig();
    const settings = join(rig.root, ".claude/settings.json");
    mkdirSync(join(rig.root, ".claude"));
    writeFileSync(settings, "{}");
    await outputOf(rig, "cd ~/.claude; touch state; echo hooks > settings.json", { confinement });
    expect([existsSync(join(rig.root, ".claude/state")), readFileSync(settings, "utf8")]).toEqual([
      true,
      "{}",
    ]);
  });
});
