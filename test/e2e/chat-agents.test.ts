import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { describe, expect } from "vitest";
import { operationOf, resultOf } from "../../src/mcp/serve-mcp.ts";
import { gateAnswer } from "../../src/operations/gates.ts";
import { type ModelRequest, type Step, startMockModel } from "../support/mock-model/index.ts";
import { AWAIT, PAWL, type Project, planOf, test, until, WRITE } from "../support/project.ts";
import { realAgentEnv } from "../support/real-agents.ts";

// The client would give up after a minute. The test's own limit is the only one.
const PATIENCE = { timeout: 600_000 };

async function connect(project: Project, flags: string[], env = {}) {
  const client = new Client({ name: "test", version: "1.0.0" });
  const server = { command: process.execPath, args: [PAWL, "mcp", ...flags], cwd: project.root };
  await client.connect(new StdioClientTransport({ ...server, env: { ...project.env, ...env } }), PATIENCE);
  const call = async (name: string, input = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: input }, PATIENCE);
    return isError ? { error: content[0].text } : JSON.parse(content[0].text);
  };
  return { client, call };
}

function runChatAgent(project: Project, program: string, args: string[]) {
  const running = promisify(execFile)(program, args, { cwd: project.root, env: project.env });
  running.child.stdin?.end();
  return running;
}

async function findEnded(project: Project) {
  const [run] = (await project.json("status")).runs;
  return run?.endedAt && run;
}

describe.concurrent("pawl mcp", () => {
  test("starts a run that outlives the client, and lets no tool give authority", async ({ project }) => {
    project.init({ "plan.md": planOf(2) });
    const { client, call } = await connect(project, ["--agent-command", `${AWAIT}; await go; ${WRITE}`]);

    const { tools } = await client.listTools();
    const readOnly = tools.filter(({ annotations }) => annotations?.readOnlyHint).map(({ name }) => name);
    expect(readOnly).toEqual(expect.arrayContaining(["overview", "run_status", "classify_message"]));
    expect(readOnly).not.toContain("route_message");
    expect(readOnly).not.toContain("start_run");

    expect((await call("check_plan", { plan: "plan.md" })).tasks).toHaveLength(2);
    expect((await call("start_run", { plan: "none.md" })).error).toContain("Fix:");
    for (const widening of [{ checks: false }, { agentCommand: "true" }, { unconfined: true }])
      expect((await call("start_run", { plan: "plan.md", ...widening })).error).toContain("Unrecognized key");
    expect((await call("report_checkpoint", { checkpoint: "Hello" })).error).toContain("no attempt");

    const { state, run } = await call("start_run", { plan: "plan.md" });
    expect([state, (await call("run_status", { run })).runs[0].outcome]).toEqual(["running", "running"]);
    await client.close();
    project.release("go");
    await until(() => project.landed().length === 2);
    expect(project.landed().sort()).toEqual(["1", "2"]);
  });

  test("resumes the operator's run under the operator's flags, and shows how things stand", async ({
    project,
  }) => {
    project.init({ "plan.md": planOf(1) });
    await project.run(WRITE, "--hold");
    const { client, call } = await connect(project, ["--agent-command", WRITE]);

    const { output } = await call("start_run", { plan: "./plan.md", waitSeconds: 50 });
    // On a machine that stalls, the wait may end first.
    const { outcome } = output ?? (await until(() => findEnded(project)));
    expect([outcome, project.landed()]).toEqual(["held", []]);
    for (const outside of ["../plan.md", ".claude/commands/plan.md", "hook.sh"])
      expect((await call("draft_plan", { brief: "Plan", output: outside })).error).toContain(
        "below this folder",
      );

    expect((await call("overview", { since: "1h" })).needs).toMatchObject([{ state: "held" }]);
    expect((await call("show_task", { task: "1" })).checks[0].verdict).toBe("passed");
    expect((await call("task_diff", { task: "1", run: "./plan.md" })).files[0].path).toBe("1.txt");
    expect((await call("loop_status")).loops).toEqual([]);
    expect((await call("list_windows")).windows).toEqual([]);
    expect((await call("window_status")).error).toContain("Fix:");
    await client.close();
  });

  test("refuses to offer an operator's action", () => {
    const tool = { name: "approve", operation: "gate.answer", input: {} };
    expect(() => operationOf(tool, [gateAnswer])).toThrow("no operation that an agent may call");
  });

  test("hangs up on a request over 10 MB with the cause, and sends no result that large", async ({
    project,
  }) => {
    const large = "x".repeat(10 * 1024 * 1024);
    const options = { cwd: project.top, env: project.env };
    const running = promisify(execFile)(process.execPath, [PAWL, "mcp"], options);
    // It stops reading before the end.
    running.child.stdin?.on("error", () => {}).write(`${JSON.stringify({ jsonrpc: "2.0", large })}\n`);
    expect((await running).stderr).toContain("maximum size of 10485760 bytes");
    expect(await resultOf(Promise.resolve(large))).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining("over 10 MB") }],
    });
  });

  test("routes the user's messages, and a later one replaces the task under way", async ({ project }) => {
    project.init({ ".pawl/config.yaml": "checks: [test -f done.txt]\n" });
    const agent = "if grep -q slowly; then sleep 600; fi; touch done.txt";
    const { client, call } = await connect(project, ["--agent-command", agent]);

    expect(await call("classify_message", { message: "use the loop: fix it" })).toMatchObject({
      intent: "execute",
    });
    await call("route_message", { message: "add this to the queue: tidy the docs" });
    const halfAddressed = { message: "use the loop: fix it", sourceChannel: "slack" };
    expect((await call("route_message", halfAddressed)).error).toContain("Nothing was queued");

    await call("route_message", { message: "use the loop: fix the parser slowly" });
    await until(() => project.sleepers().length > 0);
    await call("route_message", { message: "use the loop: fix the lexer" });
    await until(async () => (await call("queue_status")).counts.done > 0);
    const { counts, tasks } = await call("queue_status");
    expect(counts).toMatchObject({ queued: 1, canceled: 1, done: 1 });
    expect(tasks.find(({ state }) => state === "done").judgement.outcome).toBe("ready_to_apply");
    await client.close();
  });

  test("takes a checkpoint from inside an attempt, and starts no work from there", async ({ project }) => {
    project.init({ "plan.md": planOf(1) });
    const running = project.startRun(`env -0 > "$OUT/draft"; mv "$OUT/draft" "$OUT/env"; await go`);
    await until(() => project.lines("env").length > 0);
    const variables = project.lines("env").join("\n").split("\0").filter(Boolean);
    const inside = Object.fromEntries(variables.map((each) => each.split(/=(.*)/s, 2)));
    const { client, call } = await connect(project, [], inside);

    await call("report_checkpoint", { checkpoint: "Stuck", question: "Which table?" });
    expect((await project.start(["checkpoint", "Still stuck"], { env: inside }).ended).code).toBe(0);
    expect((await call("start_run", { plan: "plan.md" })).error).toContain("inside an attempt");
    // This server bears the attempt's marker, so the attempt's end may end it too.
    await client.close();
    project.release("go");
    expect((await running.ended).code).toBe(3);
    expect((await project.pawl("audit")).stdout).toContain("Still stuck");

    const outside = await connect(project, []);
    expect((await outside.call("list_gates")).gates[0].question).toContain("Which table?");
    await outside.client.close();
  });

  test("lets the real claude start a run, whose own agent is claude too", async ({
    project,
    onTestFinished,
  }) => {
    const reply = ({ text, toolResults }: ModelRequest): Step => {
      if (toolResults > 0) return { text: "Done." };
      if (text.includes("Your task (1)")) return { write: "1.txt", content: "1\n" };
      return { call: { name: "mcp__pawl__start_run", input: { plan: "plan.md" } } };
    };
    const model = await startMockModel(reply);
    onTestFinished(model.close);
    project.init({ "plan.md": planOf(1) });
    Object.assign(project.env, realAgentEnv("claude", model.url, project.top));
    await project.pawl("skill", "install", "--agent", "claude");

    const mcpServers = { pawl: { command: process.execPath, args: [PAWL, "mcp"] } };
    const flags = ["--mcp-config", JSON.stringify({ mcpServers }), "--allowedTools", "mcp__pawl__start_run"];
    project.env.MCP_TIMEOUT = `${PATIENCE.timeout}`;
    await runChatAgent(project, "claude", ["-p", "Run plan.md with Pawl.", ...flags]);
    expect(await until(() => project.landed()[0])).toBe("1");
    expect(JSON.stringify(model.requests[0]?.body)).toContain("Hands work to Pawl");
  });
});

describe.concurrent("pawl skill install", () => {
  test("keeps the user's edits unless forced", async ({ project }) => {
    const edited = ".agents/skills/pawl/SKILL.md";
    project.init({ [edited]: "Mine\n" });
    const refused = await project.pawl("skill", "install");
    expect([refused.code, project.read(edited), project.has(".claude")]).toEqual([2, "Mine\n", false]);

    expect((await project.json("skill", "install", "--force")).files).toHaveLength(2);
    expect(project.read(edited)).toMatch(/^---\nname: pawl\ndescription: .{1,1024}\n---\n/);
    await project.start(["skill", "install", "--user"], { cwd: project.out }).ended;
    expect(existsSync(join(project.env.HOME, ".claude/skills/pawl/SKILL.md"))).toBe(true);
  });

  test("writes a skill that the real codex finds", async ({ project, onTestFinished }) => {
    const model = await startMockModel(() => ({ text: "Hello." }));
    onTestFinished(model.close);
    project.init();
    Object.assign(project.env, realAgentEnv("codex", model.url, project.top));
    await project.pawl("skill", "install", "--agent", "codex");
    await runChatAgent(project, "codex", ["exec", "Hello"]);
    expect(JSON.stringify(model.requests[0]?.body)).toContain("pawl/SKILL.md");
  });
});
