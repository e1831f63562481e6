import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import type { AgentRequest } from "../../src/agents/types.ts";
import { toolFolder } from "../support/real-agents.ts";
import { createRig, requestIn } from "./support/rig.ts";
import { runAgent } from "./support/run-agent.ts";

const SCRIPT = fileURLToPath(new URL("support/scripted-acp-agent.mjs", import.meta.url));

function runBridge(prompt: string, request: Partial<AgentRequest>) {
  const rig = createRig();
  const env = { HOME: rig.root, PATH: toolFolder(join(rig.root, "tools")) };
  const agent = { name: "acp", command: "node", args: [SCRIPT] };
  return runAgent(requestIn(rig, { agent, ...request }), { env, prompt });
}

async function converse(prompt: string, request: Partial<AgentRequest> = {}) {
  return (await runBridge(prompt, request)).summary;
}

test.each([
  ["edit", false, "allow_once", []],
  ["only-always", false, "cancelled", ["Some edit"]],
  ["read", true, "allow_once", []],
  ["edit", true, "reject_once", ["Some edit"]],
])("answers '%s' (read-only: %s) with %s", async (prompt, readOnly, finalText, denials) => {
  expect(await converse(prompt, { readOnly })).toMatchObject({ finalText, denials, finished: true });
});

test.each([
  ["refuse", "agent-crash"],
  ["break", "agent-crash"],
  ["need-login", "auth"],
])("reads '%s' as %s", async (prompt, kind) => {
  expect((await converse(prompt)).fault?.kind).toBe(kind);
});

test.each([
  ["no-such-agent", 127, /not found/],
  ["echo No terminal >&2", 1, /No terminal/],
])("when `%s` goes away, its exit code and last words are the bridge's", async (command, exitCode, words) => {
  const run = await runBridge("die", { agent: { name: "acp", command } });
  const stderr = run.output.flatMap(({ stream, line }) => (stream === "stderr" ? line : []));
  expect([run.exitCode, run.summary.finished]).toEqual([exitCode, false]);
  expect(stderr.join("\n")).toMatch(words);
});

test("an agent that dies during its turn has not finished", async () => {
  const { exitCode, summary } = await runBridge("die", {});
  expect([exitCode === 0, summary.finished]).toEqual([false, false]);
});

test("an agent that cannot resume has lost the conversation", async () => {
  const summary = await converse("edit", { resume: { id: "scripted", totals: {} } });
  expect(summary.fault).toEqual({
    kind: "conversation-lost",
    message: "The agent cannot resume a conversation.",
  });
});
