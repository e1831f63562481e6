import { expect } from "vitest";
import { planOf, test, until, WRITE } from "../../support/project.ts";
import { AS_CLAUDE, claudeResult, configOf, emit, eventsOf, openGates } from "./support.ts";

const IN_TWO_HOURS = Math.floor(Date.now() / 1000) + 7200;
const AT_LIMIT = `${emit({ type: "rate_limit_event", rate_limit_info: { status: "rejected", resetsAt: IN_TWO_HOURS } })}; exit 1`;
const SPARE = { command: `echo "spare $PAWL_TASK_ID $PAWL_ACTION" >> "$OUT/calls"; ${WRITE}` };

test("a bad key opens one gate for all tasks, and a rerun tries again", async ({ project }) => {
  project.init({ "plan.md": planOf(3) });
  const refusal = emit({
    type: "system",
    subtype: "api_retry",
    error_status: 401,
    error: "authentication_failed",
  });
  // Left alone, the agent would go on retrying.
  const agent = `[ -e $OUT/key ] || { ${refusal}; await never; }; ${WRITE}; ${claudeResult(0)}`;
  const refused = await project.run(agent, ...AS_CLAUDE, "--jobs", "2");

  expect(refused.code).toBe(3);
  expect(await openGates(project)).toMatchObject([
    { kind: "auth", fix: expect.stringContaining("credentials") },
  ]);
  expect(project.lines("calls")).toHaveLength(2);
  expect(refused.run.tasks.map((task) => task.attempts)).toEqual([0, 0, 0]);

  project.release("key");
  const { code, run } = await project.run(agent, ...AS_CLAUDE);
  expect(code).toBe(0);
  expect(run.tasks.map((task) => task.attempts)).toEqual([1, 1, 1]);
  expect(await openGates(project)).toEqual([]);
});

test("a usage limit parks the provider until its reset, across a restart, and a fallback takes over", async ({
  project,
}) => {
  project.init({ "plan.md": planOf(1) });
  const first = project.startRun(AT_LIMIT, ...AS_CLAUDE);
  await until(() => first.output.stderr.includes("parked until"));
  await first.kill();

  expect(first.output.stderr).toContain(new Date(IN_TWO_HOURS * 1000).toISOString());
  expect((await project.json("status")).runs[0].tasks).toMatchObject([{ state: "waiting", attempts: 0 }]);

  project.write(configOf({ fallback: SPARE }));
  const { code, tasks } = await project.run(AT_LIMIT, ...AS_CLAUDE);
  expect(code).toBe(0);
  expect(project.lines("calls")).toEqual(["1 start", "spare 1 start"]);
  expect(tasks[1]).toMatchObject({ attempts: 1, repairs: [] });
});

test("a task goes on by itself once the limit has lifted, and prose about limits is ignored", async ({
  project,
}) => {
  project.init({ "plan.md": planOf(1) });
  const limit = `printf '{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":%s}}\\n' $(($(date +%s) + 2))`;
  const prose = claudeResult(0, {
    result: "I handled the 429 rate limit, usage limit reached, and 401 invalid API key.",
  });
  const { code, tasks } = await project.run(
    `[ $PAWL_ATTEMPT != 1 ] || { ${limit}; exit 1; }; ${WRITE}; ${prose}`,
    ...AS_CLAUDE,
  );

  const { events } = await project.json("audit");
  const parked = events.filter(({ type }) => type === "provider.parked");
  const restart = events.findLast(({ type }) => type === "attempt.started");
  expect(code).toBe(0);
  expect(parked).toHaveLength(1);
  expect(Date.parse(restart.at)).toBeGreaterThanOrEqual(parked[0].until);
  expect(tasks[1]).toMatchObject({ attempts: 1, repairs: [] });
});

test("a limit met mid-run moves the rest to the fallback", async ({ project }) => {
  project.init({ "plan.md": planOf(2), ...configOf({ fallback: SPARE, jobs: 1 }) });
  const { code } = await project.run(AT_LIMIT, ...AS_CLAUDE);

  expect(code).toBe(0);
  expect(project.lines("calls")).toEqual(["1 start", "spare 1 start", "spare 2 start"]);
});

test("a task gets its own model and the extra arguments, and is redone on the fallback", async ({
  project,
}) => {
  project.init({
    "plan.md": planOf([{ text: "**Model:** large" }, {}]),
    "agent.sh": `#!/bin/sh\necho "$PAWL_TASK_ID $PAWL_MODEL $#:$2" >> "$OUT/seen"\necho 1 > 1.txt\n`,
    ...configOf({ fallback: SPARE, jobs: 1 }),
  });
  const flags = ["--model", "small", "--agent-arg=--effort", "--agent-arg", "very high"];
  const { code, tasks } = await project.run("./agent.sh", ...flags);

  expect(code).toBe(0);
  expect(new Set(project.lines("seen"))).toEqual(new Set(["1 large 2:very high", "2 small 2:very high"]));
  expect(project.lines("calls").at(-1)).toBe("spare 2 redo-task");
  expect(tasks[2].repairs.at(-1)).toBe("redo-task");
});

test("a task's agent that is not installed is refused before anything starts", async ({ project }) => {
  project.init({ "plan.md": planOf([{}, { text: "**Agent:** codex" }]) });
  const { code, stderr } = await project.run(WRITE);

  expect(code).toBe(2);
  expect(stderr).toContain("Task 2: The agent codex is not installed");
  expect(project.lines("calls")).toEqual([]);
});

test("a denied permission counts only if judging fails", async ({ project }) => {
  project.init({ "plan.md": planOf(2) });
  const denied = claudeResult(0, {
    permission_denials: [{ tool_name: "Bash", tool_input: { command: "make docs" } }],
  });
  const { code, tasks } = await project.run(`[ $PAWL_TASK_ID = 2 ] || ${WRITE}; ${denied}`, ...AS_CLAUDE);

  expect(code).toBe(3);
  expect(tasks).toMatchObject({ 1: { state: "landed" }, 2: { state: "waiting", attempts: 1, repairs: [] } });
  expect(await openGates(project)).toMatchObject([
    { kind: "permission", task: "2", question: expect.stringContaining("make docs") },
  ]);
});

test("the report file asks a question, leaves a note and names the commit, and never lands", async ({
  project,
}) => {
  project.init({ "plan.md": planOf(1) });
  const agent = `
    if [ $PAWL_ACTION = start ]; then
      ${WRITE}; echo '{"question": "Tabs or spaces", "checkpoint": "half done"}' > "$PAWL_REPORT_FILE"
    else
      grep -q "Use tabs" && echo '{"commitSubject": "Indent with tabs", "costUsd": "free"}' > "$PAWL_REPORT_FILE"
    fi`;
  expect((await project.run(agent)).code).toBe(3);
  const [gate] = await openGates(project);
  expect(gate).toMatchObject({ kind: "needs-input", question: "Task 1 asks: Tabs or spaces" });

  await project.pawl("gate", "answer", gate.id, "Use tabs");
  expect((await project.run(agent)).code).toBe(0);
  expect(project.git("show", "--format=%s", "--name-only")).toBe("Indent with tabs\n\n1.txt");
  expect((await eventsOf(project, "attempt.ended"))[0].checkpoint).toBe("half done");
});
