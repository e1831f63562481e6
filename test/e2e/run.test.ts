import { join } from "node:path";
import { expect } from "vitest";
import { planOf, test, until, WRITE } from "../support/project.ts";

test("lands each task as one commit, dependents on top of what they need", async ({ project }) => {
  project.init({ "plan.md": planOf([{}, {}, { needs: "Tasks 1–2" }]) });
  const { code, run, tasks } = await project.run(
    `[ $PAWL_TASK_ID != 3 ] || cat 1.txt 2.txt || exit 1; ${WRITE}`,
  );

  expect(code).toBe(0);
  expect(run).toMatchObject({ outcome: "success", summary: "3 of 3 tasks landed on main." });
  expect(project.landed().toSorted()).toEqual(["1", "2", "3"]);
  expect(tasks[3]).toMatchObject({ state: "landed", attempts: 1, repairs: [], commit: project.head() });
  expect(project.git("log", "-1", "--format=%B")).toMatch(
    `Write file 3\n\nPawl-Run: ${run.id}\nPawl-Task: 3\nPawl-Attempt: 1.1\n`,
  );
  expect(project.read("3.txt")).toBe("3\n");
  expect(project.git("status", "--porcelain")).toBe("");
  expect(project.git("branch", "--format=%(refname:short)")).toBe("main");
  expect((await project.json("journal", "verify")).ok).toBe(true);
  await until(() => project.processes().length === 0);
});

test("gives the agent its prompt on stdin and in a file, with its task, checks and rules", async ({
  project,
}) => {
  project.init({ "plan.md": planOf([{ text: "Say hello." }, { text: "Another task's text." }]) });
  await project.run(
    `cat > $OUT/prompt-$PAWL_TASK_ID; cmp $OUT/prompt-$PAWL_TASK_ID "$PAWL_PROMPT_FILE" && ${WRITE}`,
    "--check",
    "test -f README.md",
  );

  const prompt = project.lines("prompt-1").join("\n");
  for (const part of [
    "Shared context for every task.",
    "Say hello.",
    "test -f 1.txt",
    "test -f README.md",
    "Do not commit, push",
  ]) {
    expect(prompt).toContain(part);
  }
  expect(prompt).not.toContain("Another task's text.");
  expect(project.landed()).toHaveLength(2);
});

test("snapshots new, edited, deleted and binary files, modes, links and the agent's own commits", async ({
  project,
}) => {
  project.init({ "plan.md": planOf(1), "old.txt": "old\n", "tool.sh": "true\n" });
  const { code } = await project.run(`
    echo edited > README.md; git commit -qam "The agent's own"
    rm old.txt; chmod +x tool.sh; printf '\\000\\377\\001' > data.bin; ln -s README.md link
    git init -q scaffold; echo nested > scaffold/index.js; ${WRITE}`);

  expect(code).toBe(0);
  expect(project.git("rev-list", "--count", "main")).toBe("2");
  expect(project.git("show", "--format=", "--name-status").split("\n")).toEqual([
    ...[
      "A\t1.txt",
      "M\tREADME.md",
      "A\tdata.bin",
      "A\tlink",
      "D\told.txt",
      "A\tscaffold/index.js",
      "M\ttool.sh",
    ],
  ]);
  expect(project.git("ls-tree", "main", "tool.sh")).toMatch(/^100755/);
  expect(project.git("cat-file", "-s", "main:data.bin")).toBe("3");
});

test("strips edits to the plan and to .pawl/, and goes on when an agent deletes them", async ({
  project,
}) => {
  project.init({ "plan.md": planOf([{}, { needs: "1" }]), ".pawl/config.yaml": "jobs: 2\n" });
  const { code } = await project.run(
    `rm -rf .pawl plan.md; mkdir .pawl; echo "checks: true" > .pawl/new.yaml; ${WRITE}`,
  );

  expect(code).toBe(0);
  expect(project.git("diff", "--name-only", "main~2", "main")).toBe("1.txt\n2.txt");
});

test("refills a free slot at once, longest remaining path first", async ({ project }) => {
  project.init({ "plan.md": planOf([{}, {}, {}, { needs: "3" }, { needs: "4" }]) });
  // Task 1 holds its slot until all the others have run in the second one.
  const { code } = await project.run(
    `[ $PAWL_TASK_ID != 1 ] || await 5; ${WRITE}; touch $OUT/$PAWL_TASK_ID`,
    "--jobs",
    "2",
  );

  expect(code).toBe(0);
  const { events } = await project.json("audit");
  const starts = events.filter(({ type }) => type === "attempt.started").map(({ task }) => task);
  expect(starts.slice(0, 2)).toEqual(["3", "1"]);
});

test("never overlaps tasks that name the same file", async ({ project }) => {
  const shared = { files: ["list.txt"], check: "test -s list.txt" };
  project.init({ "plan.md": planOf([shared, shared, shared]) });
  const { run } = await project.run('echo "$PAWL_TASK_ID" >> list.txt');

  expect(run.tasks.flatMap(({ repairs }) => repairs)).toEqual([]);
  expect(project.read("list.txt")).toBe("1\n2\n3\n");
});

test("holds a later wave back, but does not skip it for a task that it does not need", async ({
  project,
}) => {
  project.init({ "plan.md": planOf([{ text: "**Wave:** 1" }, { text: "**Wave:** 2" }]) });
  const { tasks } = await project.run(`[ $PAWL_TASK_ID = 1 ] && exit 1; ${WRITE}`);

  expect(project.lines("calls")).toEqual(["1 start", "1 resume", "1 redo-task", "2 start"]);
  expect([tasks[1].state, tasks[2].state]).toEqual(["quarantined", "landed"]);
});

test("a second start keeps what is done, renumbered or not, and reports a landed task whose text changed", async ({
  project,
}) => {
  const first = { title: "Alpha", files: ["a.txt"], check: "test -f a.txt" };
  const second = { title: "Beta", files: ["b.txt"], check: "test -f b.txt" };
  const agent = 'echo "$$" >> "$(grep -om1 "[abc].txt" "$PAWL_PROMPT_FILE")"';
  project.init().write({ "plan.md": planOf([first, second]) });
  await project.run(agent);

  project.write({
    "plan.md": planOf([
      { title: "Gamma", files: ["c.txt"], check: "test -f c.txt" },
      { ...second, text: "Now more." },
      first,
    ]),
  });
  const { code, stderr, tasks } = await project.run(agent);
  expect(code).toBe(0);
  expect(project.lines("calls").slice(2).toSorted()).toEqual(["1 start", "2 start"]);
  expect(tasks[3]).toMatchObject({ state: "landed", attempts: 0 });
  expect(stderr).toContain("Task 2 changed since its commit was made");
  expect(stderr).not.toContain("Task 1 changed");
});

test("does a task again when its commit is no longer on the target", async ({ project }) => {
  project.init({ "plan.md": planOf([{}, { needs: "1" }]) });
  await project.run(WRITE);
  project.git("reset", "--hard", "HEAD~1");

  expect((await project.run(WRITE)).code).toBe(0);
  expect(project.lines("calls")).toEqual(["1 start", "2 start", "2 start"]);
  expect(project.landed()).toEqual(["1", "2"]);
});

test("--hold leaves the work on the run's branch, and the next start lands it with no agent", async ({
  project,
}) => {
  project.init({ "plan.md": planOf(2) });
  const { code, run } = await project.run(WRITE, "--hold");
  expect([code, run.outcome, project.landed()]).toEqual([1, "held", []]);
  expect(project.landed(run.branch)).toHaveLength(2);

  expect((await project.run("exit 1")).code).toBe(0);
  expect(project.landed()).toHaveLength(2);
  expect(project.lines("calls")).toHaveLength(2);
});

test("--onto lands on another branch, new or not, and leaves the checkout alone", async ({ project }) => {
  project.init({ "plan.md": planOf(1) });
  expect((await project.run(WRITE, "--onto", "feature/x")).code).toBe(0);
  expect([project.landed("feature/x"), project.landed(), project.has("1.txt")]).toEqual([["1"], [], false]);
});

test("--only, --dry-run and --tick", async ({ project }) => {
  project.init({ "plan.md": planOf([{ text: "- [ ] Write it" }, { text: "- [ ] Write it too" }]) });
  const dry = await project.run(WRITE, "--dry-run", "--from", "2");
  expect(dry.run.tasks.map(({ passedOver }) => passedOver)).toEqual(["not selected", undefined]);
  expect([dry.code, project.lines("calls"), project.has(join(".git", "pawl"))]).toEqual([0, [], false]);

  await project.run(WRITE, "--only", "2", "--tick");
  expect(project.read("plan.md")).toMatch(/- \[ \] Write it\n[\s\S]*- \[x\] Write it too/);
  await project.run(WRITE, "--tick");
  const last = await project.run(WRITE);
  expect(project.lines("calls")).toEqual(["2 start", "1 start"]);
  expect([last.code, last.run.summary]).toEqual([0, "Nothing to run: each of the plan's 2 tasks is ticked."]);
});

test("--no-checks lands the work and says that it is unverified", async ({ project }) => {
  project.init({ "plan.md": planOf([{ check: "false" }]) });
  const { code, run } = await project.run(WRITE, "--no-checks");
  expect([code, run.summary]).toEqual([0, "1 of 1 task landed on main; 1 task unverified, with no check."]);
  expect((await project.pawl("status")).stdout).toContain("(unverified)");
});

test("keeps about as many workspaces as jobs, however many tasks there are", async ({ project }) => {
  project.init({ "plan.md": planOf(40) });
  expect((await project.run(WRITE, "--jobs", "8")).code).toBe(0);
  expect(project.landed()).toHaveLength(40);
  expect(project.git("worktree", "list").split("\n").length).toBeLessThanOrEqual(1 + 8 + 9);
});

test("an agent that checks out an older branch undoes nothing", async ({ project }) => {
  project.init({ "plan.md": planOf(1) }).git("branch", "older");
  project.commit({ "newer.txt": "" });
  expect((await project.run(`git checkout -q older; ${WRITE}`)).code).toBe(0);
  expect(project.git("show", "--format=", "--name-status")).toBe("A\t1.txt");
  project.git("switch", "older");
});

test("a task's file lands from a folder that setup left empty", async ({ project }) => {
  project.init({ "plan.md": planOf([{ check: "test -f data/seed && test -d data/cache" }]) });
  expect((await project.run("touch data/seed", "--setup", "mkdir -p data/cache")).code).toBe(0);
  expect(project.has("data/seed")).toBe(true);
});

test("says so when a named file is ignored, or an edit to an uncommitted document cannot land", async ({
  project,
}) => {
  project.init({
    ".gitignore": "build/\n",
    "plan.md": planOf([{ files: ["1.txt", "src/build/x.js"], text: "See [the notes](notes.md)." }]),
  });
  project.write({ "notes.md": "Mine.\n" });
  const { stderr } = await project.run(`${WRITE}; echo Edited. >> notes.md`);
  expect(stderr).toContain("warning: git ignores src/build/x.js");
  expect(project.sh(`cat ${/Its version is in (\S+)\./.exec(stderr)?.[1]}`)).toBe("Mine.\nEdited.");
});

test("tasks stay done when their commits are merged into another target, or reworded", async ({
  project,
}) => {
  project.init({ "plan.md": planOf([{}, { needs: "1" }]) });
  await project.run(WRITE, "--only", "1", "--onto", "feature");
  project.git("merge", "feature");
  await project.run(WRITE);
  project.git("commit", "--amend", "-m", "Better words");
  await project.run(WRITE);

  const { code, tasks } = await project.run(WRITE);
  expect([code, tasks[2].commit, project.lines("calls")]).toEqual([
    0,
    project.head(),
    ["1 start", "2 start"],
  ]);
});

test("in a large repository too, each attempt starts from exactly its base", async ({ project }) => {
  project.init({ "plan.md": planOf(3), ".gitignore": "*.log\n", thing: "a file\n" });
  project.sh(
    "mkdir many; i=0; while [ $i -lt 3000 ]; do : > many/a-file-$i; i=$((i + 1)); done; git add .; git commit -qm Many",
  );
  const agent = `git status --porcelain --ignored >> $OUT/dirt; ${WRITE}; touch left.log
    [ $PAWL_TASK_ID = 1 ] || exit 0
    rm -rf thing many/a-file-1; mkdir thing; touch thing/inside; echo more >> README.md; [ $PAWL_ATTEMPT = 3 ]`;
  const { code } = await project.run(`[ $PAWL_ACTION != resume ] || exit 1; ${agent}`, "--jobs", "1");

  expect([code, project.lines("dirt").join(""), project.read("README.md")]).toEqual([
    0,
    "",
    "# Example\nmore\n",
  ]);
  expect(project.git("diff", "--no-renames", "--name-only", "main~3", "main").split("\n")).toHaveLength(7);
});
