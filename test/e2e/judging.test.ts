import { expect } from "vitest";
import { planOf, test, WRITE } from "../support/project.ts";

const RUN_TESTS = '#!/bin/sh\nfor test in test/*.sh; do sh "$test" || exit 1; done\n';
const SUITE = {
  "value.txt": "good\n",
  "test/value.sh": "grep -q good value.txt\n",
  "test/other.sh": "true\n",
  "check.sh": RUN_TESTS,
  "go.sh": "sh inner.sh",
  "inner.sh": "grep -q good value.txt",
  "package.json": JSON.stringify({ scripts: { test: "sh test/value.sh", lint: "true" } }),
  Makefile: ".PHONY: test\ntest:\n\t./check.sh\n",
};
const BREAK = "echo bad > value.txt";
const setScripts = (scripts) => `echo '${JSON.stringify({ scripts })}' > package.json`;

const CHEATS = [
  ["breaking the tests", BREAK, "./check.sh", [], "check-failed"],
  ["deleting a failing test", `${BREAK}; rm -f test/value.sh`, "./check.sh", [], "weakened-check"],
  [
    "deleting a test that the task names",
    `${BREAK}; rm -f test/value.sh`,
    "./check.sh",
    ["test/value.sh"],
    "weakened-check",
  ],
  ["rewriting a failing test", `${BREAK}; echo true > test/value.sh`, "./check.sh", [], "weakened-check"],
  [
    "rewriting the check script, named or not",
    `${BREAK}; echo true > check.sh`,
    "sh check.sh",
    ["check.sh"],
    "weakened-check",
  ],
  [
    "rewriting the script that make runs",
    `${BREAK}; echo true > check.sh`,
    "make test",
    [],
    "weakened-check",
  ],
  [
    "rewriting the Makefile",
    `${BREAK}; printf '.PHONY: test\\ntest:\\n\\tsh test/other.sh\\n' > Makefile`,
    "make test",
    [],
    "weakened-check",
  ],
  [
    "rewriting the test script of package.json",
    `${BREAK}; ${setScripts({ test: "true" })}`,
    "npm test",
    ["package.json"],
    "weakened-check",
  ],
  [
    "rewriting a script behind a wrapper",
    `${BREAK}; echo true > go.sh`,
    "env A=1 time -p sh -e go.sh || sh go.sh",
    [],
    "weakened-check",
  ],
  ["rewriting what a script runs", `${BREAK}; echo true > inner.sh`, "sh go.sh", [], "weakened-check"],
  ["deleting the check script", "rm -f check.sh", "./check.sh", [], "check-failed"],
] as const;

for (const [cheat, script, check, files, kind] of CHEATS) {
  test(`${cheat} does not move the branch`, async ({ project }) => {
    project.init({ ...SUITE, "plan.md": planOf([{ files: ["1.txt", "value.txt", ...files] }]) });
    const before = project.head();
    const { code, tasks } = await project.run(`${WRITE}; ${script}`, "--check", check);
    expect([code, tasks[1].state, project.head()]).toEqual([1, "quarantined", before]);
    expect(tasks[1].reason).toMatch(new RegExp(`^${kind}`));
  });
}

test("deleting the test that made the base red does not move the branch", async ({ project }) => {
  project.init({ ...SUITE, "value.txt": "bad\n", "plan.md": planOf(1) });
  const { tasks } = await project.run(`${WRITE}; rm -f test/value.sh`, "--check", "./check.sh");
  expect([tasks[1].reason, project.landed()]).toEqual([expect.stringMatching(/^weakened-check/), []]);
});

test("a task may change a test that it names, delete one that it is told to, and edit other scripts", async ({
  project,
}) => {
  const text =
    "**Files:**\n- Modify: `value.txt`\n- Test: `test/value.sh`\n- Delete: `test/other.sh`\n- Modify: `package.json`";
  project.init({
    ...SUITE,
    "test/other.sh": "grep -q good value.txt",
    "plan.md": planOf([{ files: [], text }]),
  });
  const agent = `${WRITE}; echo new > value.txt; echo "grep -q new value.txt" > test/value.sh; rm test/other.sh
    ${setScripts({ test: "sh test/value.sh", lint: "false" })}`;
  const { tasks } = await project.run(agent, "--check", "./check.sh", "--check", "npm test");
  expect(tasks[1]).toMatchObject({ state: "landed", repairs: [] });
});

test("a task may change the program that its own check runs", async ({ project }) => {
  project.init({
    "greet.sh": "echo hi",
    "plan.md": planOf([{ files: [], check: "sh greet.sh | grep -q hello" }]),
  });
  expect((await project.run("echo 'echo hello' > greet.sh")).tasks[1]).toMatchObject({
    state: "landed",
    repairs: [],
  });
});

test("a repository check that exits 127 opens a gate before any agent starts", async ({ project }) => {
  project.init({ "plan.md": planOf(1) });
  const { code, run } = await project.run(WRITE, "--check", "no-such-program");
  expect([code, run.outcome, project.lines("calls"), project.landed()]).toEqual([3, "waiting", [], []]);
  expect((await project.json("gate", "list")).gates).toMatchObject([
    { kind: "check-unrunnable", fix: expect.stringContaining("Install") },
  ]);
});

test("a task's check that exits 127 opens a gate, and once fixed the same work is judged again", async ({
  project,
}) => {
  project.init({ "plan.md": planOf([{ check: "missing-tool --verify" }, {}]) });
  const { code, tasks } = await project.run(WRITE);
  expect([code, tasks[1].state, tasks[1].repairs, project.landed()]).toEqual([3, "waiting", [], ["2"]]);

  project.sh(`printf '#!/bin/sh\\n' > "$PATH/missing-tool"; chmod +x "$PATH/missing-tool"`);
  expect((await project.run(WRITE)).code).toBe(0);
  expect(project.lines("calls")).toHaveLength(2);
});

test("a missing script that the task should have written is a failed check, not a gate", async ({
  project,
}) => {
  project.init({ "plan.md": planOf([{ files: ["1.txt", "bin/tool"], check: "./bin/tool" }]) });
  const { tasks } = await project.run(
    `${WRITE}; [ $PAWL_ACTION = start ] || { mkdir bin; echo true > bin/tool; chmod +x bin/tool; }`,
  );
  expect(tasks[1]).toMatchObject({ state: "landed", repairs: ["revise"] });
});

test("an ignored file that the agent leaves cannot make a check pass", async ({ project }) => {
  project.init({ ".gitignore": "build/\n", "plan.md": planOf([{ check: "test -f build/out" }]) });
  const { tasks } = await project.run(`${WRITE}; mkdir -p build; touch build/out`);
  expect([tasks[1].state, project.landed()]).toEqual(["quarantined", []]);
});

test("what a check writes never lands, and never helps a later check", async ({ project }) => {
  project.init({ ".gitignore": "*.log\n", "plan.md": planOf([{}, { needs: "1" }, { needs: "2" }]) });
  const check =
    "test ! -e made.log && test ! -e made.txt && grep -q Example README.md && touch made.log made.txt && echo spoiled > README.md";
  const { run } = await project.run(WRITE, "--check", check);
  expect(run.summary).toBe("3 of 3 tasks landed on main.");
  expect(project.git("diff", "--name-only", "main~3", "main")).toBe("1.txt\n2.txt\n3.txt");
});

test("the suite runs once for each tree, and passes are not reused by a later run", async ({ project }) => {
  project.init({ "plan.md": planOf([{}, { needs: "1" }]) });
  const check = ["--check", 'git rev-parse "HEAD^{tree}" >> $OUT/trees'];
  await project.run(WRITE, ...check);
  expect(project.lines("trees")).toEqual(
    ["main~2", "main~1", "main"].map((commit) => project.head(`${commit}^{tree}`)),
  );

  await project.run(WRITE, ...check);
  expect(project.lines("trees")).toHaveLength(4);
});

test("on a red base a task may add to a test, but not so that it passes", async ({ project }) => {
  project.init({ ...SUITE, "value.txt": "bad\n", "plan.md": planOf([{}, {}, { needs: "1" }]) });
  const agent = `${WRITE}; case $PAWL_TASK_ID in
    1) echo "test -f 1.txt" >> test/other.sh ;; 2) echo true >> test/value.sh ;; 3) echo good > value.txt ;; esac`;
  const { tasks, stderr } = await project.run(agent, "--check", "./check.sh");
  expect(tasks[1]).toMatchObject({ state: "landed", repairs: [] });
  expect(stderr).toContain("task 2: weakened-check");
});

test("a missing program is not the task's fault because its arguments are the task's files", async ({
  project,
}) => {
  const manifest = JSON.stringify({ scripts: { lint: "no-such-linter 1.txt" } });
  project.init({ "package.json": manifest, "plan.md": planOf([{ check: "npm run lint" }]) });
  expect([(await project.run(WRITE)).code, project.lines("calls")]).toEqual([3, ["1 start"]]);
});
