import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { AWAIT, type Project, planOf, readRun, test, until, WRITE } from "../support/project.ts";

const RESULT = (usd: number) =>
  `echo '{"type":"result","is_error":false,"result":"Done.","total_cost_usd":${usd}}'`;

function attemptFile(project: Project, name: string) {
  return project.sh(`ls .git/pawl/runs/*/tasks/1/1.1/${name} 2>/dev/null || true`);
}

test("after kill -9, the same command adopts finished and running attempts, and invokes no agent twice", async ({
  project,
}) => {
  project.init({ "plan.md": planOf([{}, {}, { needs: "1, 2" }]) });
  const agent = [`await go-$PAWL_TASK_ID; ${WRITE}; ${RESULT(0.25)}`, "--agent-format", "claude"] as const;
  const first = project.startRun(...agent);
  await until(() => project.lines("calls").length === 2);
  await first.kill();
  expect((await project.json("status")).runs[0].outcome).toBe("crashed");

  project.release("go-1");
  await until(() => attemptFile(project, "result.json"));
  const second = project.startRun(...agent);
  await until(() => project.landed().length === 1);
  for (const id of [2, 3]) project.release(`go-${id}`);

  const { code, run } = readRun(await second.ended);
  expect([code, project.landed(), run.costUsd]).toEqual([0, ["1", "2", "3"], 0.75]);
  expect(project.lines("calls").toSorted()).toEqual(["1 start", "2 start", "3 start"]);
  const endings = (await project.json("audit")).events.filter(({ type }) => type === "run.done");
  expect(endings.map(({ attempt, outcome }) => [attempt, outcome])).toEqual([
    [1, "crashed"],
    [2, "success"],
  ]);
});

test("a restart after a crash keeps the ladder", async ({ project }) => {
  project.init({ "plan.md": planOf(1) });
  const agent = "[ $PAWL_ACTION = start ] || await go; exit 1";
  const first = project.startRun(agent);
  await until(() => project.lines("calls").length === 2);
  await first.kill();
  project.release("go");

  expect((await project.run(agent)).tasks[1].state).toBe("quarantined");
  expect(project.lines("calls")).toEqual(["1 start", "1 resume", "1 redo-task"]);
});

test("work that was done on an older text of a task is revised, not landed", async ({ project }) => {
  project.init().write({ "plan.md": planOf([{ text: "Write OLD." }]) });
  const agent = "await go; grep -oE 'OLD|NEW' | head -1 > 1.txt";
  const first = project.startRun(agent);
  await until(() => project.lines("calls").length === 1);
  await first.kill();
  project.write({ "plan.md": planOf([{ text: "Write NEW." }]) });
  project.release("go");

  expect((await project.run(agent)).code).toBe(0);
  expect([project.lines("calls"), project.read("1.txt"), project.landed()]).toEqual([
    ["1 start", "1 revise"],
    "NEW\n",
    ["1"],
  ]);
});

test.concurrent("an orphan ends at its wall limit, though no runner returns", async ({ project }) => {
  project.init({ "plan.md": planOf(1) });
  const started = project.startRun("setsid sleep 600 & sleep 600", "--timeout", "3s");
  await until(() => project.sleepers().length === 2);
  await started.kill();

  await until(() => project.processes().length === 0);
  expect(JSON.parse(project.read(attemptFile(project, "result.json"))).ending).toBe("timeout");
});

test("a check that a dead runner left is ended, and run again", async ({ project }) => {
  project.init({ "plan.md": planOf([{ check: "sh slow.sh" }]), "slow.sh": "[ -e $OUT/go ] || sleep 600" });
  const started = project.startRun(WRITE);
  await until(() => project.sleepers().length === 1);
  await started.kill();
  await until(() => project.processes().length === 0);

  project.release("go");
  expect([(await project.run(WRITE)).code, project.lines("calls")]).toEqual([0, ["1 start"]]);
});

test("when everything is killed, the work is kept; and a reused pid is not mistaken for the supervisor", async ({
  project,
  onTestFinished,
}) => {
  project.init({ "plan.md": planOf(1) });
  const agent = `[ $PAWL_ACTION = resume ] && exit; ${WRITE}; sleep 600`;
  const started = project.startRun(agent);
  await until(() => project.sleepers().length === 1);
  await started.kill();
  project.killAll();

  const stranger = spawn("sleep", ["600"], { detached: true, stdio: "ignore" });
  onTestFinished(() => void stranger.kill());
  const ticketFile = join(project.root, attemptFile(project, "started.json"));
  const { supervisor } = JSON.parse(readFileSync(ticketFile, "utf8"));
  writeFileSync(ticketFile, JSON.stringify({ supervisor: { ...supervisor, pid: stranger.pid } }));

  const { code, tasks } = await project.run(agent);
  expect([code, tasks[1].repairs, project.read("1.txt")]).toEqual([0, [], "1\n"]);
  expect([stranger.exitCode, stranger.signalCode]).toEqual([null, null]);
});

test("when only the supervisor is killed, its agent is ended and resumed", async ({ project }) => {
  project.init({ "plan.md": planOf(1) });
  const { tasks } = await project.run(
    `[ $PAWL_ACTION = resume ] && exit; ${WRITE}; kill -9 $PPID; sleep 600`,
  );
  expect([tasks[1].state, tasks[1].repairs, project.sleepers()]).toEqual(["landed", ["resume"], []]);
});

/** Kills everything while git is writing 1.txt into the user's checkout, after it has written 0.txt. */
async function killMidMove(project: Project) {
  project.init({ ".gitattributes": "1.txt filter=slow\n", "plan.md": planOf(1) });
  const stall = `${AWAIT}; [ "$(pwd -P)" != ${project.root} ] || { touch $OUT/moving; await go; }; cat`;
  project.git("config", "filter.slow.smudge", stall);
  const started = project.startRun(`${WRITE}; echo zero > 0.txt; echo two > 2.txt`);
  await until(() => project.lines("moving").length > 0);
  await started.kill();
  project.killAll();
  project.release("go");
  expect([project.has("0.txt"), project.has("2.txt"), project.has(".git/index.lock")]).toEqual([
    true,
    false,
    true,
  ]);
}

test("a move of the target that was killed halfway is finished", async ({ project }) => {
  await killMidMove(project);
  expect((await project.run("exit 1")).code).toBe(0);
  expect([project.landed(), project.read("2.txt"), project.git("status", "--porcelain")]).toEqual([
    ["1"],
    "two\n",
    "",
  ]);
});

test.concurrent("but not over an edit that the user has made since", async ({ project }) => {
  await killMidMove(project);
  project.write({ "0.txt": "mine\n" });
  expect([(await project.run("exit 1")).run.outcome, project.read("0.txt")]).toEqual(["held", "mine\n"]);
});

test("Ctrl-C stops the agents and saves their work, and the same command resumes it", async ({ project }) => {
  project.init({ "plan.md": planOf(1) });
  const agent = `[ $PAWL_ACTION = resume ] && exit; ${WRITE}; sleep 600`;
  const started = project.startRun(agent);
  await until(() => project.sleepers().length === 1);
  // A terminal signals the whole foreground group.
  process.kill(-Number(started.child.pid), "SIGINT");

  const { code, run, tasks } = readRun(await started.ended);
  expect([code, run.outcome, project.sleepers(), project.git("show", `${tasks[1].ref}:1.txt`)]).toEqual([
    1,
    "interrupted",
    [],
    "1",
  ]);
  expect((await project.run(agent)).tasks[1]).toMatchObject({ state: "landed", repairs: [] });
});

test.concurrent("Ctrl-C twice leaves at once; the agent is still ended, and nothing is lost", async ({
  project,
}) => {
  project.init({ "plan.md": planOf(1) });
  const agent = `[ $PAWL_ACTION = resume ] && exit; ${WRITE}; trap "" TERM; sleep 600`;
  const started = project.startRun(agent);
  await until(() => project.sleepers().length === 1);
  started.child.kill("SIGINT");
  await until(() => started.output.stderr.includes("Ctrl-C again"));
  expect(await started.kill("SIGINT")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Leaving at once"),
  });

  await until(() => project.processes().length === 0);
  expect([(await project.run(agent)).code, project.read("1.txt")]).toEqual([0, "1\n"]);
});

for (const fate of ["ends the run", "dies"]) {
  test(`a second runner follows the first, which ${fate}`, async ({ project }) => {
    project.init({ "plan.md": planOf([{}, { needs: "1" }]) });
    const first = project.startRun(`await go; ${WRITE}`);
    await until(() => project.lines("calls").length === 1);
    const second = project.startRun(`await go; ${WRITE}`);
    await until(() => second.output.stderr.includes("Following it"));
    if (fate === "dies") await first.kill();
    project.release("go");

    const { code, run, stderr } = readRun(await second.ended);
    expect([code, run.attempt, project.landed()]).toEqual([0, fate === "dies" ? 2 : 1, ["1", "2"]]);
    expect([stderr, project.lines("calls")]).toEqual([
      expect.stringContaining("landed task 2"),
      ["1 start", "2 start"],
    ]);
  });
}

test("two different plans at once both land, each on a tree that was checked", async ({ project }) => {
  const plan = (name: string) =>
    planOf([1, 2, 3, 4, 5].map((id) => ({ files: [], check: `test -f ${name}${id}` })));
  project.init({ "a.md": plan("a"), "b.md": plan("b") });
  const check = 'git rev-parse "HEAD^{tree}" >> $OUT/trees';
  const runs = ["a", "b"].map((name) =>
    project.pawl("run", `${name}.md`, "--agent-command", `touch ${name}$PAWL_TASK_ID`, "--check", check),
  );

  expect((await Promise.all(runs)).map(({ code }) => code)).toEqual([0, 0]);
  expect([project.landed().length, project.git("status", "--porcelain")]).toEqual([10, ""]);
  expect(project.lines("trees")).toEqual(
    expect.arrayContaining(project.git("reflog", "--format=%T", "main").split("\n")),
  );
  expect((await project.json("journal", "verify")).ok).toBe(true);
});
