import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { sha256 } from "../../../src/core/digest.ts";
import { specOf } from "../../engine/decide/specs.ts";
import { test, until } from "../../support/project.ts";
import { agentOf, useWayIn } from "../../support/way-in/index.ts";
import { eventsOf } from "../agents/support.ts";

const wayIn = useWayIn();

const runOf = (project, spec, config) =>
  wayIn(project, { verb: "run", spec, config, choices: { endsOnRefusal: true } });

test("a failed check ends the task, and a revision takes over its work on today's target", async ({
  project,
}) => {
  const checks = [{ command: "cat draft.txt user.txt mended.txt" }];
  const config = {
    agent: agentOf("if [ $PAWL_ACTION = start ]; then echo > draft.txt; else echo > mended.txt; fi"),
  };
  const { task } = await runOf(project.init(), specOf("first", { checks }), config);
  expect(task).toMatchObject({
    state: "quarantined",
    attempts: 1,
    refusal: { failure: { kind: "check-failed" } },
  });

  project.commit({ "user.txt": "" });
  const startsFrom = { work: task.work, failure: task.refusal.failure, strategy: "Write the missing file." };
  expect((await runOf(project, specOf("second", { checks, startsFrom }), config)).outcome).toBe("success");
  expect(project.lines("prompt").join("\n")).toMatch(/mended.txt: No such file.*Write the missing file/s);
  expect(project.has("draft.txt")).toBe(true);
});

test("a report needs no diff, must not be blank, is reviewed, and outlasts gc", async ({ project }) => {
  const reviewer = {
    name: "command",
    command: `grep -q "^Cause: a race" && v=accept || v=refuse; echo "{\\"verdict\\": \\"$v\\"}"`,
  };
  const report = (id: string, script: string, startsFrom = undefined) =>
    runOf(project, specOf(id, { product: "report", startsFrom }), { agent: agentOf(script), reviewer });
  const head = project.init().head();

  const blank = await report("blank", 'echo " " > "$PAWL_PRODUCT_FILE"');
  const linked = await report("linked", 'ln -s "$OUT/prompt" "$PAWL_PRODUCT_FILE"');
  const vague = await report("vague", 'echo "It fails." > "$PAWL_PRODUCT_FILE"');
  const kinds = [blank, linked, vague].map(({ task }) => task.refusal.failure.kind);
  expect(kinds).toEqual(["empty-report", "empty-report", "review-refused"]);

  const startsFrom = { work: vague.task.work, report: vague.task.report, strategy: "Name the cause." };
  const script = 'echo "Cause: a race" >> "$PAWL_PRODUCT_FILE"; echo "Shall I fix it too?"';
  const { outcome, task } = await report("good", script, startsFrom);
  expect([outcome, task.state, project.head()]).toEqual(["success", "verified", head]);
  expect((await project.pawl("gc", "--older-than", "1ms")).code).toBe(0);
  const text = readFileSync(task.report.file, "utf8");
  expect([text, sha256(text)]).toEqual(["It fails.\nCause: a race\n", task.report.digest]);
});

test("checkpoints are journalled while the agent runs, each once, and prove nothing", async ({ project }) => {
  const note = (text: string) => `echo '{"checkpoint": "${text}"}' > "$PAWL_REPORT_FILE"`;
  const config = { agent: agentOf(`${note("half")}; await seen; ${note("all checks pass")}; echo > a.txt`) };
  const spec = specOf("t", { checks: [{ command: "false" }] });
  const first = runOf(project.init(), spec, config);
  await until(() => project.lines("calls").length > 0);
  await until(async () => (await eventsOf(project, "attempt.checkpoint")).length > 0);
  await first.kill();

  const second = runOf(project, spec, config);
  project.release("seen");
  const { task, events } = await second;
  expect(events.filter(({ type }) => type === "attempt.checkpoint")).toMatchObject([
    { number: 1, text: "half" },
    { number: 2, text: "all checks pass" },
  ]);
  expect(task.state).toBe("quarantined");
});

test("checks on a commit outside any task run afresh on that commit, and are journalled", async ({
  project,
}) => {
  project.init({ "a.txt": "" }).write({ "uncommitted.txt": "" });
  const commands = ['echo ran >> "$OUT/runs"; test -f a.txt', "test -f uncommitted.txt", "./absent"];
  const checks = commands.map((command) => ({ command }));
  const evidence = { stream: "project", purpose: "completion", commit: project.head(), checks };
  const { result, events } = await wayIn(project, { verb: "check", evidence });
  expect(result.evidence.map(({ verdict }) => verdict)).toEqual(["passed", "failed", "unrunnable"]);
  expect(events[0]).toMatchObject({ purpose: "completion", evidence: { tree: project.head("main^{tree}") } });

  const runs = project.lines("runs").length;
  await wayIn(project, { verb: "check", evidence: { ...evidence, checks: checks.slice(0, 1) } });
  expect(project.lines("runs")).toHaveLength(runs + 1);
  const broken = await wayIn(project, { verb: "check", evidence, config: { setup: "false" } });
  expect(broken.result).toMatchObject({ evidence: [], setupFailure: { kind: "setup-failed" } });
});
