import { expect } from "vitest";
import { planOf, readRun, test, until, WRITE } from "../../support/project.ts";
import { AS_CLAUDE, answerGate, claudeResult, configOf, emit, eventsOf, openGates } from "./support.ts";

const COSTS_ONE = `echo "$PAWL_BUDGET_USD" >> "$OUT/left"; ${WRITE}; ${claudeResult(1)}`;
const CODEX_TURN = emit({
  type: "turn.completed",
  usage: { input_tokens: 1_000_000, cached_input_tokens: 500_000, output_tokens: 100_000 },
});

test("counts cost by attempt, task and run, and a resumed conversation only once", async ({ project }) => {
  project.init({ "plan.md": planOf(2) });
  const { run, tasks } = await project.run(
    `case $PAWL_TASK_ID:$PAWL_CONVERSATION_ID in
       1:) ${claudeResult(1)} ;;
       1:chat-1) ${WRITE}; ${claudeResult(1.5)} ;;
       2:) ${WRITE}; ${claudeResult(0.25)} ;;
     esac`,
    ...AS_CLAUDE,
  );

  const attempts = (await eventsOf(project, "attempt.ended")).filter(({ task }) => task === "1");
  expect(attempts.map(({ usage }) => usage.costUsd)).toEqual([1, 0.5]);
  expect(tasks[1]).toMatchObject({ state: "landed", costUsd: 1.5, inputTokens: 200, outputTokens: 20 });
  expect(run).toMatchObject({ costUsd: 1.75, unpriced: 0, inputTokens: 300, outputTokens: 30 });
});

test("shows tokens while they stream, and keeps them when the attempt is stopped, its cost unknown", async ({
  project,
}) => {
  // Prices must not fill it in: Claude reports that cost itself when it resumes.
  project.init({ "plan.md": planOf(1), ...configOf({ prices: { claude: { input: 1, output: 1 } } }) });
  const message = { id: "m1", content: [], usage: { input_tokens: 700, output_tokens: 7 } };
  const running = project.startRun(`${emit({ type: "assistant", message })}; await never`, ...AS_CLAUDE);
  await until(() => project.lines("calls").length > 0);
  await until(async () => (await project.json("status")).runs[0].tasks[0].inputTokens === 700);
  const { run } = readRun(await running.kill("SIGINT"));

  expect(run).toMatchObject({
    outcome: "interrupted",
    costUsd: null,
    unpriced: 1,
    inputTokens: 700,
    outputTokens: 7,
  });
  expect((await project.pawl("status")).stdout).toContain("Cost: unknown");
});

test("refuses a budget that nothing would count towards, until prices are set", async ({ project }) => {
  project.init({ "plan.md": planOf(1) });
  const runAs = (format: string) =>
    project.run(`${WRITE}; ${CODEX_TURN}`, "--agent-format", format, "--budget", "9");
  const blind = await runAs("codex");
  expect(blind.code).toBe(2);
  expect(blind.stderr).toMatch(/codex does not report what it costs.*prices/s);

  const price = { input: 2, cachedInput: 1, output: 10 };
  project.write(configOf({ prices: { codex: price, copilot: price } }));
  // Prices are of no use for an agent that counts no tokens.
  expect((await runAs("copilot")).code).toBe(2);
  expect(project.lines("calls")).toEqual([]);
  expect((await runAs("codex")).run).toMatchObject({ outcome: "success", costUsd: 2.5, unpriced: 0 });
});

test("a spent run budget starts nothing, even on a rerun, until the operator allows more", async ({
  project,
}) => {
  project.init({ "plan.md": planOf(3) });
  const run = () => project.run(COSTS_ONE, ...AS_CLAUDE, "--jobs", "1", "--budget", "1.5");

  expect((await run()).code).toBe(3);
  expect((await run()).code).toBe(3);
  expect(project.landed()).toEqual(["1", "2"]);
  expect(await openGates(project)).toMatchObject([
    { kind: "budget", question: "The run has spent $2.00; its budget is $1.50." },
  ]);

  await answerGate(project, "continue");
  expect((await run()).run).toMatchObject({ outcome: "success", costUsd: 3 });
  expect(project.lines("left")).toEqual(["1.5", "0.5", "1.5"]);
});

test("a spent task budget stops that task's repairs only, by the cost that a command reports", async ({
  project,
}) => {
  project.init({ "plan.md": planOf(2) });
  const agent = `echo '{"costUsd": 2}' > "$PAWL_REPORT_FILE"; [ $PAWL_TASK_ID$PAWL_ACTION = 1start ] || ${WRITE}`;
  const { code, tasks, stderr } = await project.run(agent, "--task-budget", "2");

  expect(code).toBe(3);
  expect(stderr).toContain("the budget counts only what your command reports");
  expect(tasks).toMatchObject({ 1: { state: "waiting", attempts: 1 }, 2: { state: "landed" } });

  await answerGate(project, "continue");
  expect((await project.run(agent, "--task-budget", "2")).tasks[1]).toMatchObject({
    state: "landed",
    costUsd: 4,
  });
});

test("the day's budget counts what other runs have spent", async ({ project }) => {
  project.init({ "plan.md": planOf(1), ...configOf({ budget: { day: 1 } }) });
  expect((await project.run(COSTS_ONE, ...AS_CLAUDE, "--onto", "other")).code).toBe(0);

  expect((await project.run(COSTS_ONE, ...AS_CLAUDE)).code).toBe(3);
  expect(project.lines("calls")).toHaveLength(1);

  await answerGate(project, "continue");
  expect((await project.run(COSTS_ONE, ...AS_CLAUDE)).code).toBe(0);
});
