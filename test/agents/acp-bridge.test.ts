import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import type { AgentRequest, AgentSummary } from "../../src/agents/types.ts";
import { toolFolder } from "../support/real-agents.ts";
import { createRig, requestIn } from "./support/rig.ts";
import { runAgent } from "./support/run-agent.ts";

const SCRIPT = fileURLToPath(new URL("support/scripted-acp-agent.mjs", import.meta.url));

async function converse(prompt: string, request: Partial<AgentRequest> = {}): Promise<AgentSummary> {
  const rig = createRig();
  const env = { HOME: rig.root, PATH: toolFolder(join(rig.root, "tools")) };
  const agent = { name: "acp", command: "node", args: [SCRIPT] };
  return (await runAgent(requestIn(rig, { agent, ...request }), { env, prompt })).summary;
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
  ["die", "agent-crash"],
  ["break", "agent-crash"],
  ["need-login", "auth"],
])("reads '%s' as %s", async (prompt, kind) => {
  expect((await converse(prompt)).fault?.kind).toBe(kind);
});

test("a command that does not exist is a crash", async () => {
  const summary = await converse("edit", { agent: { name: "acp", command: "no-such-agent" } });
  expect(summary).toMatchObject({ finished: true, fault: { kind: "agent-crash" } });
});

test("an agent that cannot resume has lost the conversation", async () => {
  const summary = await converse("edit", { resume: { id: "scripted", totals: {} } });
  expect(summary.fault).toEqual({
    kind: "conversation-lost",
    message: "The agent cannot resume a conversation.",
  });
});
