import { expect } from "vitest";
import { AWAIT, type Project, planOf, readRun, test, until, WRITE } from "../support/project.ts";

/** Runs the check afresh on every commit that main ever pointed at. */
function failingPositions(project: Project, check: string) {
  return project.sh(`
    for commit in $(git reflog --format=%H main); do
      mkdir $OUT/at-$commit; git archive $commit | tar -x -C $OUT/at-$commit
      (cd $OUT/at-$commit; ${check}) >/dev/null 2>&1 || echo $commit
    done`);
}

const LISTERS = [1, 2].map((id) => ({ files: [], check: `grep -qx item-${id} list.txt` }));
const APPEND = 'echo "item-$PAWL_TASK_ID" >> list.txt';
const KEEP_BOTH = "sed -i -E '/^(<{7}|={7}|>{7})/d' list.txt";
const onRepair = (repair: string) =>
  `if [ $PAWL_ACTION = resolve-conflict ]; then ${repair}; else ${APPEND}; fi`;

test("two tasks that conflict are repaired on the new base, and verified again", async ({ project }) => {
  project.init({ "list.txt": "first\n", "plan.md": planOf(LISTERS) });
  const { code, run } = await project.run(onRepair(`grep -q "Resolve the conflicts" && ${KEEP_BOTH}`));

  expect([code, run.tasks.flatMap(({ repairs }) => repairs)]).toEqual([0, ["resolve-conflict"]]);
  expect(project.read("list.txt").split("\n").toSorted()).toEqual(["", "first", "item-1", "item-2"]);
  expect(failingPositions(project, "! grep -E '^[<=>]{7}' list.txt")).toBe("");
});

const BAD_RESOLUTIONS = {
  "leaves the markers": "true",
  "writes an apology": "echo Sorry, I could not do it. > list.txt",
  "drops the other task's work": 'printf "first\\nitem-$PAWL_TASK_ID\\n" > list.txt',
};

for (const [how, repair] of Object.entries(BAD_RESOLUTIONS)) {
  test(`a resolver that ${how} does not land, and the task is redone`, async ({ project }) => {
    project.init({ "list.txt": "first\n", "plan.md": planOf(LISTERS) });
    const { code, run } = await project.run(`[ $PAWL_ACTION = revise ] && exit; ${onRepair(repair)}`);

    expect([code, run.tasks.flatMap(({ repairs }) => repairs).at(-1)]).toEqual([0, "redo-task"]);
    expect(project.read("list.txt").split("\n").toSorted()).toEqual(["", "first", "item-1", "item-2"]);
    expect(failingPositions(project, "! grep -E '^[<=>]{7}|Sorry' list.txt")).toBe("");
  });
}

test("many tasks that all conflict each land after one repair", async ({ project }) => {
  project.init({
    "list.txt": "",
    "plan.md": planOf([1, 2, 3, 4, 5, 6].map((id) => ({ files: [], check: `grep -qx item-${id} list.txt` }))),
  });
  const { code, run } = await project.run(onRepair(KEEP_BOTH), "--jobs", "6");
  expect([code, Math.max(...run.tasks.map(({ attempts }) => attempts))]).toEqual([0, 2]);
});

test("two tasks that pass alone but fail together are found by bisection and repaired", async ({
  project,
}) => {
  project.init({ "plan.md": planOf(5) });
  const rule = "! { test -f left && test -f right; }";
  // The first merge that needs a check is held up until the other tasks are queued, so that they form one batch.
  const holdFirstMerge = `${AWAIT}; [ "$(ls ?.txt | wc -l)" -lt 2 ] || await queued`;
  const agent = `
    case $PAWL_TASK_ID:$PAWL_ACTION in
      [12]:start) ;;
      3:start) await merging; touch left ;;
      4:start) await merging ;;
      5:start) await merging; touch right ;;
      *) grep -q "passes alone" && rm right ;;
    esac; ${WRITE}`;
  const started = project.startRun(agent, "--jobs", "5", "--check", `${holdFirstMerge}; ${rule}`);
  const eventsOf = async (type) =>
    ((await project.json("audit")).events ?? []).filter((event) => event.type === type);
  await until(async () => (await eventsOf("batch.started")).flatMap(({ tasks }) => tasks).length === 2);
  project.release("merging");
  await until(async () => (await eventsOf("task.accepted")).length === 5);
  project.release("queued");

  const { code, run } = readRun(await started.ended);
  expect([code, run.tasks.flatMap(({ repairs }) => repairs)]).toEqual([0, ["resolve-conflict"]]);
  expect((await eventsOf("batch.refused"))[0].tasks.toSorted()).toEqual(["3", "4", "5"]);
  expect(failingPositions(project, rule)).toBe("");
});

test("a base that is red costs no attempt, and nothing lands until a task makes it green", async ({
  project,
}) => {
  project.init({ "plan.md": planOf([{}, { needs: "1" }, { needs: "2" }]) });
  const { code, stderr, run } = await project.run(WRITE, "--check", "test -f 2.txt");

  expect(stderr).toContain("already red: test -f 2.txt");
  expect([code, run.tasks.map(({ attempts }) => attempts)]).toEqual([0, [1, 1, 1]]);
  expect(failingPositions(project, "test -f 2.txt")).toBe(project.head("main~3"));
});

test("a base that stays red ends held, with its branch and the reason", async ({ project }) => {
  project.init({ "plan.md": planOf(1) });
  const { code, run } = await project.run(WRITE, "--check", "test -f fixed");
  expect([code, run.outcome, project.landed(), project.landed(run.branch)]).toEqual([1, "held", [], ["1"]]);
  expect(run.summary).toContain(`held on ${run.branch}: \`test -f fixed\` fails there`);

  project.commit({ fixed: "" });
  expect((await project.run(WRITE, "--check", "test -f fixed")).code).toBe(0);
  expect([project.landed(), project.lines("calls")]).toEqual([["1"], ["1 start"]]);
});

test("a check that has turned green must stay green", async ({ project }) => {
  project.init({ "plan.md": planOf([{}, { needs: "1" }]) });
  const { tasks } = await project.run(
    `${WRITE}; if [ $PAWL_TASK_ID = 1 ]; then touch fixed; else rm -f fixed; fi`,
    "--check",
    "test -f fixed",
  );
  expect([tasks[1].state, tasks[2].state]).toEqual(["landed", "quarantined"]);
});

const TESTS_FIRST = [
  {
    title: "Write the failing test",
    files: ["test/feature.sh"],
    check: null,
    text: "Run: `sh test/feature.sh`\n\nExpected: FAIL, as nothing implements it yet.",
  },
  { title: "Implement it", needs: "1", files: ["feature.txt"], check: null },
];
const ALL_TESTS = 'for test in test/*.sh; do sh "$test" || exit 1; done';
const WRITE_TEST =
  'if [ $PAWL_TASK_ID = 1 ]; then echo "grep -q works feature.txt" > test/feature.sh; exit; fi';

test("a tests-first pair ends green and landed, and main never points at the red commit", async ({
  project,
}) => {
  project.init({ "test/base.sh": "true", "plan.md": planOf(TESTS_FIRST) });
  const { code, run } = await project.run(`${WRITE_TEST}; echo works > feature.txt`, "--check", ALL_TESTS);
  expect([code, run.tasks.map(({ attempts }) => attempts), project.landed()]).toEqual([
    0,
    [1, 1],
    ["1", "2"],
  ]);
  expect(failingPositions(project, ALL_TESTS)).toBe("");
});

test("the second of a tests-first pair is repaired if it leaves the tests red", async ({ project }) => {
  project.init({ "test/base.sh": "true", "plan.md": planOf(TESTS_FIRST) });
  const { code, tasks } = await project.run(
    `${WRITE_TEST}; echo $PAWL_ACTION | sed s/revise/works/ > feature.txt`,
    "--check",
    ALL_TESTS,
  );
  expect([code, tasks[2].repairs]).toEqual([0, ["revise"]]);
  expect(failingPositions(project, ALL_TESTS)).toBe("");
});

test("a regression that only the final tree shows is repaired", async ({ project }) => {
  project.init({ "plan.md": planOf([{}, { needs: "1" }]) });
  const { code, stderr, tasks } = await project.run(`${WRITE}; [ $PAWL_TASK_ID = 1 ] || rm 1.txt`);
  expect(stderr).toContain("task 1: regression: On the final tree, `test -f 1.txt` failed");
  expect([code, tasks[1].repairs, project.has("1.txt")]).toEqual([0, ["revise"], true]);
});

test("a regression that cannot be repaired is named, and the run is no success", async ({ project }) => {
  project.init({ "plan.md": planOf([{}, { needs: "1" }]) });
  const { code, run } = await project.run(
    `[ $PAWL_ACTION = start ] || exit 0; ${WRITE}; [ $PAWL_TASK_ID = 1 ] || rm 1.txt`,
  );
  expect([code, run.outcome]).toEqual([1, "failed"]);
  expect(run.summary).toContain("Task 1: regression");
});
