import { appendFileSync, readFileSync } from "node:fs";
import { expect } from "vitest";
import { PAWL, planOf, test, until, WRITE } from "../../support/project.ts";
import { configOf, documentOf, promptOf, queue, readJson, refusal, say, sourceFlags } from "./support.ts";

test.concurrent("ticks go by priority, pass over what waits or is parked, and remember decisions", async ({
  project,
}) => {
  const agent = `if [ $PAWL_TASK_ID:$PAWL_ACTION = q2:start ]; then echo "Which colour?"; exit; fi; ${WRITE}`;
  project.init(configOf(agent));
  await queue(project, "add", "--message", "First in");
  await queue(project, "add", "--message", "Urgent", "--priority", "5");
  await queue(project, "add", "--message", "Later");
  await queue(project, "park", "--task-id", "q3");
  const next = await queue(project, "peek", "--limit", "9");
  expect([next.tasks.map(({ id }) => id), project.lines("calls")]).toEqual([["q2", "q1"], []]);

  const { code, ticks, stderr } = await queue(project, "drain");
  expect([code, ticks.map(({ outcome }) => outcome), project.landed()]).toEqual([
    3,
    ["blocked", "ready_to_apply"],
    [],
  ]);
  expect(ticks[1].progress.map(({ phase }) => phase).join(" ")).toBe(
    "planning preflight worker_start checkpoint verification acceptance final_judgement",
  );
  expect(stderr.match(/doctor: ok/g)).toHaveLength(1);

  expect(await queue(project, "human-input-resolve", "--gate-id", "q2:7", "--input", "Teal")).toMatchObject(
    refusal("no gate at"),
  );
  expect(
    (await queue(project, "human-input-resolve", "--gate-id", "q2:0", "--input", "Teal")).task.state,
  ).toBe("queued");
  await queue(project, "requeue", "--task-id", "q3");
  expect((await queue(project, "drain")).code).toBe(0);
  expect(promptOf(project, "q3")).toMatch(/Decided: .*Which colour\? Answer: Teal/);
});

test.concurrent("a task that was added under approval lands only once approved, whatever ticks it", async ({
  project,
}) => {
  project.init({
    ...configOf(WRITE),
    "night.json": '{"queue": "night", "land": true, "approval": true}',
    "lax.yaml": "land: true\napproval: false\n",
    "bad.yaml": "land: true\nlnad: 1\n",
  });
  await queue(project, "add", "--config", "night.json", "--message", "Write it");
  const refused = await Promise.all([
    queue(project, "run", "--config", "bad.yaml"),
    queue(project, "run", "--config", "night.json", "--queue", "day"),
    queue(project, "status", "--queue", "../up"),
    queue(project, "cancel", "--queue", "day", "--task-id", "q1"),
    queue(project, "human-decision", "--task-id", "q1", "--decision", "approve"),
    queue(project, "run", "--notify"),
  ]);
  expect(refused).toMatchObject(
    ["bad.yaml:2", "is for the queue night", "queue's name", "not in day", "no finished work", "no sink"].map(
      refusal,
    ),
  );

  const lax = await queue(project, "drain", "--queue", "night", "--config", "lax.yaml");
  expect([lax.code, project.landed()]).toEqual([3, []]);
  await queue(project, "park", "--task-id", "q1");
  const approved = await project.pawl("queue", "human-decision", "--task-id", "q1", "--decision", "approve");
  expect(approved.stdout).toMatch(/next +pawl queue requeue/);
  await queue(project, "requeue", "--task-id", "q1");
  const { task } = await queue(project, "run", "--queue", "night");
  expect([task.judgement.outcome, project.landed()]).toEqual(["landed", ["q1"]]);
  expect(await queue(project, "requeue", "--task-id", "q1")).toMatchObject(refusal("already ended"));
});

test.concurrent("a cancel stops a dead worker's agent and keeps its work; an agent cannot queue or force", async ({
  project,
}) => {
  const pawl = `"${process.execPath}" "${PAWL}" --root "${project.root}" queue`;
  const agent = `${WRITE}; [ -e $OUT/begun ] && exit
    ${pawl} revision-next --task-id q1 --force 2> $OUT/forced; touch $OUT/begun; sleep 600`;
  project.init(configOf(agent));
  await queue(project, "add", "--message", "Write it");
  const worker = project.start(["queue", "run"]);
  await until(() => project.sleepers().length > 0);
  await worker.kill();
  expect(project.lines("forced")[0]).toContain("Only the operator");
  expect((await project.pawl("doctor")).stdout.match(/.* died/g)).toEqual([
    expect.stringContaining("default: Its worker died"),
  ]);

  const { judgement } = await queue(project, "cancel", "--task-id", "q1");
  expect([judgement.outcome, project.git("show", `${judgement.commit}:q1.txt`), project.sleepers()]).toEqual([
    "canceled",
    "q1",
    [],
  ]);
  await queue(project, "requeue", "--task-id", "q1");
  expect((await queue(project, "run")).outcome).toBe("ready_to_apply");
});

test.concurrent("revisions stop at a repeated failure, and the force that overrides that is on record", async ({
  project,
}) => {
  project.init(configOf("if [ $PAWL_TASK_ID = q3 ]; then rm broken; touch fixed; else touch broken; fi"));
  const revise = (id, ...flags) => queue(project, "revision-next", "--task-id", id, ...flags);
  await queue(project, "add", "--message", "Fix it");
  await queue(project, "run");
  expect(await Promise.all([revise("q1"), queue(project, "requeue", "--task-id", "q1")])).toMatchObject(
    ["no new diagnosis", "needs a revision"].map(refusal),
  );
  await revise("q1", "--tactic", "Go slowly");
  await queue(project, "run");
  expect(await revise("q2", "--tactic", "Go fast")).toMatchObject(
    refusal("failed in the same way. The last revision left the diff unchanged"),
  );
  await revise("q2", "--tactic", "Go fast", "--force");
  expect((await queue(project, "run")).outcome).toBe("ready_to_apply");
  expect(promptOf(project, "q3")).toContain("Recurring failure (2 times)");

  await queue(
    project,
    "human-decision",
    "--task-id",
    "q3",
    "--decision",
    "request_changes",
    "--comment",
    "Name it mended",
  );
  expect((await revise("q3")).task.revision).toMatchObject({
    round: 3,
    strategy: { tactic: "Name it mended" },
  });
  const { folder } = await queue(project, "lineage-bundle", "--task-id", "q2");
  expect(readJson(folder, "lineage.json").tasks.map(({ revision }) => revision?.overrode.length)).toEqual([
    undefined,
    0,
    2,
    0,
  ]);
  expect(readJson(folder, "tasks/q1/revision_request.json")).toMatchObject({
    revisedBy: "q2",
    unmet: ["test ! -e broken"],
  });
  expect((await project.pawl("summarize")).stdout).toMatch(
    /q1 {2}needs_revision.*\n.*blocker.*\n.*failed.*tree.*\n.*unmet.*\n.*evidence/,
  );
});

test.concurrent("nothing is ready without evidence, and evidence is exported for a plan's task too", async ({
  project,
}) => {
  project.init({ "plan.md": planOf(1) });
  const tick = async (...flags) =>
    documentOf(await project.pawl("queue", "run", "--json", "--agent-command", WRITE, ...flags));
  await queue(project, "add", "--message", "One");
  expect((await tick("--check", "test -e absent")).task.judgement).toMatchObject({
    outcome: "needs_revision",
    unmet: ["test -e absent"],
  });

  await project.run(WRITE, "--check", "echo fine");
  const { folder } = await project.json("evidence", "--run", "plan.md", "--task-id", "1");
  expect([
    readJson(folder, "final_judgement.json").outcome,
    readJson(folder, "acceptance_plan.json").checks,
  ]).toEqual(["landed", ["test -f 1.txt"]]);

  await queue(project, "add", "--message", "Two");
  const { task } = await tick("--check", "echo fine");
  appendFileSync(readJson(task.evidence, "verification.json").at(-1).output.file, "edited");
  expect(await project.pawl("verify")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("has changed since"),
  });
});

test.concurrent("an amendment voids a pending approval; a report can be rejected; a timed park ends", async ({
  project,
}) => {
  project.init(
    configOf('echo "Draft $PAWL_ATTEMPT" > "$PAWL_PRODUCT_FILE"', {
      queues: { default: { approval: true } },
    }),
  );
  await queue(project, "add", "--message", "Survey the code", "--report", ...sourceFlags("1"));
  await queue(project, "park", "--task-id", "q1", "--for", "1ms");
  const { gate, summary } = (await queue(project, "run")).task.judgement;
  expect(summary).toContain("has no check");
  const { code, task } = await say(project, "2", "cover the tests", "--amend-active").result();
  expect([task.id, promptOf(project, "q1")]).toEqual(["q1", expect.stringContaining("cover the tests")]);
  expect([code, task.judgement.contractVersion, readFileSync(task.judgement.report, "utf8")]).toEqual([
    3,
    2,
    "Draft 2\n",
  ]);
  expect(await project.pawl("gate", "answer", gate, "approve")).toMatchObject(refusal("withdrawn"));
  expect(
    (await queue(project, "human-decision", "--task-id", "q1", "--decision", "reject")).task.judgement
      .outcome,
  ).toBe("rejected");
});

test.concurrent("a report that no check or reviewer has read is unverified wherever it shows", async ({
  project,
}) => {
  project.init(configOf('echo Findings > "$PAWL_PRODUCT_FILE"'));
  await queue(project, "add", "--message", "Survey the code", "--report");

  expect((await queue(project, "run")).task.judgement).toMatchObject({
    outcome: "completed",
    summary: expect.stringContaining("unverified"),
    isUnverified: true,
  });
  expect((await project.json("status")).runs).toMatchObject([
    { summary: expect.stringContaining("1 task unverified"), tasks: [{ unverified: true }] },
  ]);
  expect((await project.json("code", "task-status")).tasks).toMatchObject([{ isUnverified: true }]);
});
