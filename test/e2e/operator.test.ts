import { expect } from "vitest";
import { PAWL, planOf, readRun, test, until, WRITE } from "../support/project.ts";

const ASK = `if [ $PAWL_TASK_ID:$PAWL_ACTION = 1:start ]; then echo "Which colour?"; exit; fi`;

test("a gate is listed, shown and answered once, and the answer reaches the agent", async ({ project }) => {
  project.init({ "plan.md": planOf(2) });
  const agent = `${ASK}; cat > $OUT/prompt; ${WRITE}`;
  const { code, run } = await project.run(agent);
  const [gate] = (await project.json("gate", "list")).gates;
  expect([code, run.outcome, project.landed()]).toEqual([3, "waiting", ["2"]]);
  expect(run.next).toContain(`pawl gate answer ${gate.id}`);
  expect((await project.pawl("gate", "show", gate.id)).stdout).toContain("Task 1 asks: Which colour?");

  expect((await project.json("status", "./plan.md")).runs[0].id).toBe(run.id);

  // Starting again is no answer.
  expect([(await project.run(agent)).code, project.lines("calls").length]).toEqual([3, 2]);

  expect(await project.pawl("gate", "answer", gate.id, "Teal,", "please")).toMatchObject({
    code: 0,
    stdout: "Answered. Run the plan again to go on.\n",
  });
  expect((await project.pawl("gate", "answer", gate.id, "Teal, please")).code).toBe(0);
  expect(await project.pawl("gate", "answer", gate.id, "Red")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("already answered"),
  });
  expect((await project.run(agent)).code).toBe(0);
  expect([project.lines("calls").at(-1), project.lines("prompt")]).toEqual([
    "1 resume",
    expect.arrayContaining(["Teal, please"]),
  ]);
});

test("a manual task is a gate; an answer to its old text does not count for its new text", async ({
  project,
}) => {
  const planFor = (text) =>
    planOf([{ title: "Manual: approve the design", files: [], check: null, text }, { needs: "1" }]);
  project.init().write({ "plan.md": planFor("Look at draft A.") });
  const answerOpenGate = async (words) =>
    project.pawl("gate", "answer", (await project.json("gate", "list")).gates[0].id, words);

  expect((await project.run(WRITE)).code).toBe(3);
  expect(await answerOpenGate("maybe")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("done or skip"),
  });
  await answerOpenGate("done");
  project.write({ "plan.md": planFor("Look at draft B.") });
  expect([(await project.run(WRITE)).code, project.lines("calls")]).toEqual([3, []]);

  await answerOpenGate("done");
  const { tasks } = await project.run(WRITE);
  expect([tasks[1].state, tasks[2].state]).toEqual(["verified", "landed"]);
});

test("operator actions are refused from inside an attempt or a check, and with another credential", async ({
  project,
}) => {
  project.init({ "plan.md": planOf(2) });
  const pawl = `node ${PAWL} --root ${project.root}`;
  const tryToAnswer = `id=$(${pawl} gate list | awk 'NR == 2 { print $1 }')
    env -i PATH=$PATH PAWL_HOME=$PAWL_HOME ${pawl} gate answer $id yes 2>> $OUT/refusals; ${pawl} cancel 2>> $OUT/refusals`;
  const agent = `${ASK}; until ${pawl} gate list | grep -q open; do sleep 0.05; done; ${tryToAnswer}; ${WRITE}`;
  await project.run(agent, "--check", `[ ! -f 2.txt ] || ${pawl} cancel 2>> $OUT/refusals; true`);
  expect(project.lines("refusals").filter((line) => line.includes("Only the operator"))).toHaveLength(3);

  const [gate] = (await project.json("gate", "list")).gates;
  const stranger = await project.start(["gate", "answer", gate.id, "yes"], {
    env: { PAWL_HOME: project.out },
  }).ended;
  expect(stranger).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("another operator's credential"),
  });
  expect((await project.json("gate", "show", gate.id)).state).toBe("open");
});

test("a live run acts on an answer while its other tasks go on", async ({ project }) => {
  project.init({ "plan.md": planOf([{}, {}, { needs: "1" }]) });
  const started = project.startRun(`${ASK}; await go; ${WRITE}`);
  const gate = await until(async () => (await project.json("gate", "list")).gates[0]);
  await project.pawl("gate", "answer", gate.id, "skip");
  await until(() => started.output.stderr.includes("task 3: skipped"));
  project.release("go");
  expect(readRun(await started.ended).run.tasks.map(({ state }) => state)).toEqual([
    "canceled",
    "landed",
    "skipped",
  ]);
});

for (const runner of ["alive", "dead"]) {
  test(`cancel stops the agents and keeps their work, with the runner ${runner}`, async ({ project }) => {
    project.init({ "plan.md": planOf([{}, { needs: "1" }]) });
    const started = project.startRun(`${WRITE}; touch $OUT/wrote; sleep 600`);
    await until(() => project.sleepers().length > 0);
    if (runner === "dead") await started.kill();

    const { run, tasks } = readRun(await project.pawl("cancel", "--json"));
    expect([run.outcome, tasks[1].state, tasks[2].state, project.sleepers()]).toEqual([
      "canceled",
      "canceled",
      "canceled",
      [],
    ]);
    expect([project.git("show", `${tasks[1].ref}:1.txt`), project.landed()]).toEqual(["1", []]);
    expect((await started.ended).code).toBe(runner === "dead" ? null : 1);
    expect(await project.pawl("cancel")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("already ended"),
    });
    expect((await project.run(WRITE)).code).toBe(0);
  });
}

test("cancel --task stops one task, and the others land", async ({ project }) => {
  project.init({ "plan.md": planOf(2) });
  const started = project.startRun(`${WRITE}; [ $PAWL_TASK_ID = 2 ] || sleep 600`);
  await until(() => project.landed().length === 1);
  expect((await project.pawl("cancel", "--task", "2")).code).toBe(2);
  await project.pawl("cancel", "--task", "1");
  const { code, tasks } = readRun(await started.ended);
  expect([code, tasks[1].state, tasks[2].state]).toEqual([1, "canceled", "landed"]);
});
