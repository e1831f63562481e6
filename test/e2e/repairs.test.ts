import { expect } from "vitest";
import { planOf, test, WRITE } from "../support/project.ts";

test.concurrent("a silent agent gets resume, a clean redo-task, then quarantine; the same command later lands the rest", async ({
  project,
}) => {
  project.init({ "plan.md": planOf([{}, {}, { needs: "1" }]) });
  const agent = `
    if [ $PAWL_TASK_ID = 1 ] && [ ! -e $OUT/mended ]; then
      echo "$PAWL_ACTION sees: $(ls half-* 2>/dev/null)" >> $OUT/seen; touch half-$PAWL_ATTEMPT; sleep 600
    fi; ${WRITE}`;
  const first = await project.run(agent, "--idle-timeout", "1s");

  expect(project.lines("seen")).toEqual(["start sees: ", "resume sees: half-1", "redo-task sees:"]);
  expect([first.code, first.run.outcome, project.landed()]).toEqual([1, "failed", ["2"]]);
  expect(first.tasks[1]).toMatchObject({
    state: "quarantined",
    attempts: 3,
    repairs: ["resume", "redo-task"],
  });
  expect(first.tasks[3].state).toBe("skipped");
  expect(first.run.next).toContain(`pawl audit ${first.run.id} --task 1`);
  expect(project.git("ls-tree", "--name-only", first.tasks[1].ref)).toContain("half-3");
  expect(project.git("ls-tree", "--name-only", first.tasks[1].ref.replace(/3$/, "2"))).toContain(
    "half-1\nhalf-2",
  );

  project.release("mended");
  expect((await project.run(agent, "--idle-timeout", "1s")).code).toBe(0);
  const { runs } = await project.json("status");
  expect(runs.map(({ outcome }) => outcome)).toEqual(["success"]);
  expect(runs[0].tasks.map(({ state, attempts, repairs }) => [state, attempts, repairs])).toEqual(
    Array(3).fill(["landed", 1, []]),
  );
  expect(project.landed()).toEqual(["2", "1", "3"]);

  const { events } = await project.json("audit", first.run.id, "--task", "1");
  const story = events.filter(({ type }) => /^(run\.|task\.(repair|ended))/.test(type));
  expect(
    story.map((event) => [event.type, event.repair ?? event.state ?? event.outcome ?? event.attempt]),
  ).toEqual([
    ["run.start", 1],
    ["task.repair", "resume"],
    ["task.repair", "redo-task"],
    ["task.ended", "quarantined"],
    ["run.done", "failed"],
    ["run.start", 2],
    ["run.done", "success"],
  ]);
});

test("a crashed agent is resumed with its work in place", async ({ project }) => {
  project.init({ "plan.md": planOf(1) });
  const { tasks } = await project.run(`[ $PAWL_ACTION = resume ] && exit 0; ${WRITE}; kill -9 $$`);
  expect(tasks[1]).toMatchObject({ state: "landed", attempts: 2, repairs: ["resume"] });
});

test("a failed check is revised with its output in the prompt", async ({ project }) => {
  project.init({
    "plan.md": planOf([{ check: "sh verify.sh" }]),
    "verify.sh": 'grep -q right 1.txt || { echo "expected right, got $(cat 1.txt)"; exit 1; }',
  });
  const { tasks } = await project.run(
    'if grep -q "expected right, got wrong"; then echo right; else echo wrong; fi > 1.txt',
  );
  expect(tasks[1]).toMatchObject({ state: "landed", repairs: ["revise"] });
});

test("the same failure twice forces the next rung; different ones get three rounds", async ({ project }) => {
  project.init({ "plan.md": planOf([{ check: "cat 1.txt && false" }, { check: "cat 2.txt && false" }]) });
  const { tasks } = await project.run(
    "if [ $PAWL_TASK_ID = 1 ]; then echo same > 1.txt; else echo try $PAWL_ATTEMPT > 2.txt; fi",
  );
  expect(tasks[1]).toMatchObject({ state: "quarantined", repairs: ["revise", "redo-task"] });
  expect(tasks[2]).toMatchObject({ state: "quarantined", repairs: ["revise", "revise", "redo-task"] });
});

test.concurrent("a check that hangs is a check-timeout, and is revised", async ({ project }) => {
  project.init({ "plan.md": planOf([{ check: "sh 1.txt" }]) });
  const agent = 'if [ $PAWL_ACTION = start ]; then echo "sleep 600"; else echo true; fi > 1.txt';
  const { stderr, tasks } = await project.run(agent, "--check-timeout", "1s");
  expect(stderr).toContain("check-timeout");
  expect([tasks[1].state, tasks[1].repairs, project.sleepers()]).toEqual(["landed", ["revise"], []]);
});

test("a task that rightly changes nothing is verified only by a check of its own", async ({ project }) => {
  project.init({
    "plan.md": planOf([{ files: [], check: "test -f README.md" }, { files: [], check: null }, { files: [] }]),
  });
  const { tasks } = await project.run("echo All done.", "--check", "true");
  expect(tasks[1]).toMatchObject({ state: "verified", commit: null });
  expect([tasks[2].state, tasks[3].state]).toEqual(["quarantined", "quarantined"]);
});

test("an agent command that cannot run opens a gate, and is not tried again blindly", async ({ project }) => {
  project.init({ "plan.md": planOf([{ text: "**Agent:** backend-developer" }]) });
  const { code, stderr } = await project.run("no-such-agent");
  expect([code, project.lines("calls")]).toEqual([3, ["1 start"]]);
  expect(stderr).toMatch(/names "backend-developer"[\s\S]*no-such-agent: not found/);
});
