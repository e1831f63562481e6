import { describe, expect } from "vitest";
import { AS_CLAUDE, claudeResult, emit } from "../e2e/agents/support.ts";
import { planOf, readRun, test, until, WRITE } from "../support/project.ts";
import { Fleet, NOTE_WORKER } from "./fleet.ts";

const HANG_FIRST = `${NOTE_WORKER}; if [ $PAWL_ACTION = start ]; then echo > half.txt; setsid sleep 600 & sleep 600; fi; ${WRITE}`;
const HANG_IN_TASK_1 = `if [ $PAWL_TASK_ID = 2 ]; then ${WRITE}; exit; fi; ${HANG_FIRST}`;
const BEGIN_CHAT = emit({ type: "system", subtype: "init", session_id: "chat-$PAWL_TASK_ID" });

const withOneTask = (project, files = {}) => new Fleet(project.init({ "plan.md": planOf(1), ...files }));

/** Two tasks. The second one's check hangs unless the condition holds. */
const withSlowCheck = (condition: string) => ({
  "plan.md": planOf([{}, { check: "sh slow.sh" }]),
  "slow.sh": `${condition} || sleep 600`,
});

describe.concurrent("a coordinator", () => {
  test("that is killed reattaches by id, and only where the attempt is", async ({ project }) => {
    const fleet = withOneTask(project);
    await fleet.serve("w1");
    const agent = `echo before; await go; echo after; ${WRITE}`;
    const first = fleet.startRun(agent);
    await until(() => project.lines("calls").length === 1);
    await first.kill();
    expect(await project.run(agent)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("still open on the workers"),
    });

    project.release("go");
    expect((await fleet.run(agent)).tasks[1]).toMatchObject({ state: "landed", attempts: 1 });
    expect(project.lines("calls")).toEqual(["1 start"]);
    expect((await project.pawl("logs", "1", "--raw")).stdout).toBe("before\nafter\n");
  });

  test("sends again, at no cost in repairs, what Temporal lost on its way to a worker", async ({
    project,
  }) => {
    const plan = planOf([{ text: "**Runs on:** gpu" }]);
    const fleet = withOneTask(project, { "plan.md": plan });
    fleet.loseAfter("1h");
    const started = fleet.startRun(WRITE, "--check", "test -f README.md");
    await fleet.swallow("checks", "w1");
    await fleet.serve("w1");
    await fleet.swallow("attempts/gpu", "w2");
    await fleet.serve("w2", "--label", "gpu");
    expect(readRun(await started.ended).tasks[1]).toMatchObject({
      state: "landed",
      attempts: 1,
      repairs: [],
    });
    expect(project.lines("calls")).toEqual(["1 start"]);
  });

  test("does a task again whose work was deleted from the remote", async ({ project }) => {
    const fleet = withOneTask(project);
    await fleet.serve("w1");
    const agent = `await go; ${WRITE}`;
    const first = fleet.startRun(agent);
    await until(() => project.lines("calls").length === 1);
    await first.kill();
    project.release("go");
    await until(() => fleet.refsIn(fleet.origin).length === 2);
    for (const ref of fleet.refsIn(fleet.origin)) project.git("-C", fleet.origin, "update-ref", "-d", ref);
    expect((await fleet.run(agent)).tasks[1]).toMatchObject({ state: "landed", repairs: ["redo-task"] });
  });

  test("that is interrupted stops the agent, and resumes with its work", async ({ project }) => {
    const fleet = withOneTask(project);
    await fleet.serve("w1");
    const first = fleet.startRun(HANG_FIRST);
    await until(() => project.sleepers().length === 2);
    expect([readRun(await first.kill("SIGINT")).run.outcome, project.sleepers()]).toEqual([
      "interrupted",
      [],
    ]);
    expect([(await fleet.run(HANG_FIRST)).code, project.has("half.txt")]).toEqual([0, true]);
  });

  test("need not be alive for a cancel to reach the agents", async ({ project }) => {
    const fleet = new Fleet(project.init({ "plan.md": planOf(2) }));
    await fleet.serve("w1");
    const started = fleet.startRun(HANG_FIRST);
    await until(() => project.sleepers().length === 4);
    await started.kill();

    await project.pawl("cancel", "--task", "1");
    await until(() => project.sleepers().length === 2);
    const { outcome, tasks } = await project.json("cancel");
    expect([outcome, project.sleepers(), fleet.refsIn(fleet.origin)]).toEqual(["canceled", [], []]);
    for (const { ref } of tasks) expect(project.git("ls-tree", "--name-only", ref)).toContain("half.txt");
  });
});

describe.concurrent("a worker", () => {
  test("that is killed leaves no process; started again, it keeps the work and hands back what it had", async ({
    project,
  }) => {
    const fleet = new Fleet(project.init(withSlowCheck('[ -e "$OUT/restarted" ]')));
    fleet.loseAfter("1h");
    const worker = await fleet.serve("w1");
    const started = fleet.startRun(HANG_IN_TASK_1);
    await until(() => project.sleepers().length === 3);
    await worker.kill();
    await until(() => project.sleepers().length === 0);
    project.release("restarted");

    const collected = await fleet.startOn("w1", "gc").ended;
    expect(collected.stdout).toContain("Start the worker again");
    const again = await fleet.serve("w1");
    const [ref] = /refs\/pawl\/\S+/.exec(again.output.stderr);
    expect(project.git("-C", fleet.cloneOf("w1"), "ls-tree", "--name-only", ref)).toContain("half.txt");
    expect(readRun(await started.ended).run.tasks).toMatchObject([
      { state: "landed", repairs: ["redo-task"] },
      { state: "landed", repairs: [] },
    ]);
    expect(project.has("half.txt")).toBe(false);
  });

  test("that is silent for `lostAfter` is given up, and its task is done again", async ({ project }) => {
    const fleet = withOneTask(project);
    // Only the first attempt gets the short limit, so that no load can lose the second.
    fleet.loseAfter("3s");
    const first = fleet.startRun(WRITE);
    await fleet.activities("attempt", 1);
    await first.kill();
    await fleet.swallow("attempts", "silent");

    fleet.loseAfter("1h");
    await fleet.serve("w1");
    const { stderr, tasks } = await fleet.run(WRITE);
    expect(stderr).toContain("The worker silent fell silent");
    expect(tasks[1]).toMatchObject({ state: "landed", repairs: ["redo-task"] });
  });

  test("that was given up for lost has its result refused", async ({ project }) => {
    const fleet = withOneTask(project);
    // With no free job it has no open poll, which would take the next attempt too.
    const frozen = await fleet.serve("w1", "--jobs", "1");
    const started = fleet.startRun("await $WORKER; echo $WORKER > 1.txt; touch $OUT/done-$WORKER");
    await until(() => project.lines("calls").length === 1);
    frozen.child.kill("SIGSTOP");
    project.release("w1");
    await fleet.giveUp();
    await fleet.serve("w2");
    await until(() => project.lines("calls").length === 2 && project.lines("done-w1").length > 0);

    frozen.child.kill("SIGCONT");
    await until(() => frozen.output.stderr.includes("the result is refused"));
    project.release("w2");
    expect(readRun(await started.ended).tasks[1]).toMatchObject({ repairs: ["redo-task"], worker: "w2" });
    expect([project.read("1.txt"), project.landed(), fleet.refsIn(fleet.origin)]).toEqual([
      "w2\n",
      ["1"],
      [],
    ]);
  });

  test("that is stopped hands over its attempt and its checks, at no cost in repairs", async ({
    project,
  }) => {
    const fleet = new Fleet(project.init(withSlowCheck("[ $WORKER = w2 ]")));
    const leaving = await fleet.serve("w1");
    const started = fleet.startRun(HANG_IN_TASK_1);
    await until(() => project.sleepers().length === 3);
    expect([(await leaving.kill("SIGTERM")).code, project.sleepers()]).toEqual([0, []]);

    await fleet.serve("w2");
    const { code, run } = readRun(await started.ended);
    expect([code, run.tasks.flatMap(({ repairs }) => repairs), project.has("half.txt")]).toEqual([
      0,
      [],
      true,
    ]);
    expect(project.lines("where")).toEqual(["1 start w1", "1 resume w2"]);
  });

  test("gets the resume of its own conversation, which is redone when it is gone", async ({ project }) => {
    const fleet = new Fleet(project.init({ "plan.md": planOf(2) }));
    const holder = await fleet.serve("holder", "--jobs", "2");
    const agent = `${NOTE_WORKER}; ${BEGIN_CHAT}
      case $PAWL_TASK_ID-$PAWL_ACTION in
        1-start) await crash; exit 1 ;;
        2-start) echo '{"question": "Which?"}' > $PAWL_REPORT_FILE ;;
        *) ${WRITE} ;;
      esac; ${claudeResult(0.1)}`;
    const first = fleet.startRun(agent, ...AS_CLAUDE);
    await until(() => project.lines("where").length === 2);
    await fleet.serve("idle");
    project.release("crash");
    expect(readRun(await first.ended).tasks[1]).toMatchObject({ state: "landed", repairs: ["resume"] });

    await holder.kill();
    const [{ id }] = (await project.json("gate", "list")).gates;
    await project.pawl("gate", "answer", id, "That one.");
    fleet.loseAfter("6s");
    const second = await fleet.run(agent, ...AS_CLAUDE);
    expect(second.stderr).toContain("The worker holder, which holds the conversation, is gone.");
    expect(second.tasks[2].state).toBe("landed");
    // A stall of the machine can lose the redo too, which is then made again.
    expect([...new Set(project.lines("where").slice(2))]).toEqual(["1 resume holder", "2 redo-task idle"]);
  });
});
