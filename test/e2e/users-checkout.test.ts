import { describe, expect } from "vitest";
import { type Project, planOf, readRun, test, until, WRITE } from "../support/project.ts";

const FILES = {
  ".gitignore": "*.local\n",
  "a.txt": "a\n",
  "b.txt": "b\n",
  "c.txt": "c\n",
  "plan.md": planOf(1),
};
const DIRTY = `
  echo staged > a.txt; git add a.txt; echo and-unstaged >> a.txt
  echo unstaged > b.txt; rm c.txt; echo untracked > notes.txt; echo ignored > settings.local`;

/** The user's own files, byte for byte, with what is staged and what is stashed. */
function usersState(project: Project) {
  return project.sh(`
    for file in a.txt b.txt c.txt notes.txt settings.local; do git hash-object $file 2>/dev/null || echo no $file; done
    git diff --cached; git stash list; git status --porcelain --ignored`);
}

/** Starts a run, lets the user act while the agent is at work, and lets the run end. */
async function runAround(project: Project, act: () => void, script = WRITE, ...flags: string[]) {
  const started = project.startRun(`await go; ${script}`, ...flags);
  await until(() => project.lines("calls").length > 0);
  act();
  project.release("go");
  return readRun(await started.ended);
}

describe.concurrent("with merge.autoStash set", () => {
  const prepare = (project: Project) => {
    project
      .init(FILES)
      .sh(`git config merge.autoStash true; git config branch.main.mergeOptions --no-ff; ${DIRTY}`);
    return usersState(project);
  };

  test("work that does not overlap lands around the user's files", async ({ project }) => {
    const before = prepare(project);
    expect((await project.run(WRITE)).code).toBe(0);
    expect([usersState(project), project.read("1.txt")]).toEqual([before, "1\n"]);
  });

  const OVERLAPS = {
    staged: "a.txt",
    unstaged: "b.txt",
    deleted: "c.txt",
    untracked: "notes.txt",
    ignored: "settings.local",
  };
  for (const [kind, file] of Object.entries(OVERLAPS)) {
    test(`landing waits for the user's ${kind} file`, async ({ project }) => {
      const before = prepare(project);
      const { code, run } = await project.run(`${WRITE}; echo agent > ${file}; git add -f ${file}`);
      expect([code, run.outcome, project.landed(), usersState(project)]).toEqual([1, "held", [], before]);
      expect(run.summary).toContain(`your own changes to ${file} are in the way`);
    });
  }

  test("landing waits for an ignored file that stands where a folder would go", async ({ project }) => {
    const before = prepare(project);
    const { run } = await project.run(
      `${WRITE}; mkdir settings.local; touch settings.local/x; git add -f settings.local`,
    );
    expect([run.outcome, usersState(project)]).toEqual(["held", before]);
  });
});

test.concurrent("a rebase under way is left alone, and the work lands once it is over", async ({
  project,
}) => {
  project
    .init(FILES)
    .sh(
      "git switch -qc side; echo side > a.txt; git commit -qam Side; git switch -q main; echo main > a.txt; git commit -qam Main",
    );
  project.sh("git rebase side || true");
  const [before, tip] = [usersState(project), project.head()];

  const { run } = await project.run(WRITE);
  expect([run.outcome, usersState(project), project.head()]).toEqual(["held", before, tip]);
  expect(run.summary).toContain("a rebase is under way on main");

  project.sh("echo both > a.txt; git add a.txt; GIT_EDITOR=true git rebase --continue");
  expect((await project.run(WRITE)).code).toBe(0);
  expect(project.git("log", "--format=%s")).toBe("Write file 1\nMain\nSide\nFirst");
  expect(project.lines("calls")).toHaveLength(1);
});

for (const [operation, script] of Object.entries({
  merge:
    "git switch -qc side; echo side > a.txt; git commit -qam Side; git switch -q main; git merge --no-ff --no-commit side",
  bisect:
    "git commit -q --allow-empty -m Two; git commit -q --allow-empty -m Three; git bisect start HEAD HEAD~2",
})) {
  test.concurrent(`landing waits for a ${operation}`, async ({ project }) => {
    project.init(FILES).sh(script);
    const { run } = await project.run(WRITE);
    expect([run.summary, project.landed()]).toEqual([
      expect.stringContaining(`a ${operation} is under way`),
      [],
    ]);
  });
}

test("a blocked landing holds up no task, and is retried by itself", async ({ project }) => {
  project.init({ "plan.md": planOf([{}, { needs: "1" }]) }).write({ "1.txt": "the user's\n" });
  const started = project.startRun(`[ $PAWL_TASK_ID = 1 ] || await go; ${WRITE}`);
  await until(() => started.output.stderr.includes("landing waits") && project.lines("calls").length === 2);
  expect(started.output.stderr).toContain("warning: you have uncommitted changes to 1.txt");

  project.sh("rm 1.txt");
  await until(() => project.landed().length === 1);
  project.release("go");
  expect((await started.ended).code).toBe(0);
});

test("a commit that a person makes mid-run is built on, and the checks run again with it", async ({
  project,
}) => {
  project.init(FILES);
  const check = ["--check", 'git rev-parse "HEAD^{tree}" >> $OUT/trees'];
  const { code } = await runAround(
    project,
    () => project.commit({ "mine.txt": "" }, "Mine"),
    WRITE,
    ...check,
  );
  expect([code, project.git("log", "--format=%s")]).toEqual([0, "Write file 1\nMine\nFirst"]);
  expect(project.lines("trees")).toContain(project.head("main^{tree}"));
});

test("a person's commit that conflicts with a task gets the task repaired", async ({ project }) => {
  project.init(FILES);
  const { tasks } = await runAround(project, () => project.commit({ "1.txt": "mine\n" }));
  expect(tasks[1]).toMatchObject({ state: "landed", repairs: ["resolve-conflict"] });
});

test("a person's commit that fails together with a task keeps that task off the target", async ({
  project,
}) => {
  project.init(FILES);
  const { code } = await runAround(
    project,
    () => project.commit({ veto: "" }),
    WRITE,
    "--check",
    "! { test -f veto && test -f 1.txt; }",
  );
  expect([code, project.landed()]).toEqual([1, []]);
});

test("a person who switches branch mid-run keeps their checkout, and the target still moves", async ({
  project,
}) => {
  project.init(FILES);
  const { code } = await runAround(project, () => project.git("switch", "--create", "elsewhere"));
  expect([code, project.landed(), project.landed("HEAD"), project.has("1.txt")]).toEqual([
    0,
    ["1"],
    [],
    false,
  ]);
});

test("commits that a person drops from the target mid-run do not come back", async ({ project }) => {
  project.init(FILES).commit({ "oops.txt": "" }, "Oops");
  const { code } = await runAround(project, () => project.git("reset", "--hard", "HEAD~1"));
  expect([code, project.git("log", "--format=%s"), project.has("oops.txt")]).toEqual([
    0,
    "Write file 1\nFirst",
    false,
  ]);
});

test("a person's own fix on the run's branch lands with it, unless the target has moved too", async ({
  project,
}) => {
  project.init(FILES);
  const flags = ["--check", "test -f fixed"];
  const { run } = await project.run(WRITE, ...flags);
  project.git("switch", run.branch);
  project.commit({ fixed: "" }, "Fix");
  expect((await project.run(WRITE, ...flags, "--onto", "main")).stderr).toContain("is checked out in");

  project.git("switch", "main");
  project.commit({ "more.txt": "" }, "More");
  expect((await project.run(WRITE, ...flags)).run.summary).toContain("has commits that Pawl did not make");

  project.sh(`git rebase -q main ${run.branch}; git switch -q main`);
  expect((await project.run(WRITE, ...flags)).code).toBe(0);
  expect(project.git("log", "--format=%s")).toBe("Fix\nWrite file 1\nMore\nFirst");
});

/** Lets the user act on the run's branch, which holds task 1, while task 2 is at work. */
async function actOnRunBranch(project: Project, act: (branch: string) => void, ...flags: string[]) {
  project.init({ "plan.md": planOf([{}, { needs: "1" }]) });
  const started = project.startRun(`[ $PAWL_TASK_ID = 1 ] || await go; ${WRITE}`, ...flags);
  await until(
    () =>
      project.lines("calls").length === 2 &&
      (flags.length > 0 || started.output.stderr.includes("landed task 1")),
  );
  act(project.git("branch", "--list", "pawl-runs/*", "--format=%(refname:short)"));
  project.release("go");
  return readRun(await started.ended);
}

for (const flags of [[], ["--hold"]]) {
  test(`a person's commit on the run's branch mid-run is kept (${flags.join() || "landing"})`, async ({
    project,
  }) => {
    const commit = (branch: string) =>
      project.sh(`git switch -q ${branch}; git commit -q --allow-empty -m Mine; git switch -q main`);
    const { run } = await actOnRunBranch(project, commit, ...flags);
    expect(project.git("log", "--format=%s", run.branch ?? "main")).toBe(
      "Write file 2\nMine\nWrite file 1\nFirst",
    );
  });
}

test("the run's branch is not moved while a person has it checked out", async ({ project }) => {
  const { code, run } = await actOnRunBranch(project, (branch) => project.git("switch", branch));
  expect([code, run.summary]).toEqual([3, expect.stringContaining("is checked out in")]);
  expect([project.landed("HEAD"), project.git("status", "--porcelain")]).toEqual([["1"], ""]);
});

test("a target that is renamed mid-run is not made anew", async ({ project }) => {
  const { code, run } = await actOnRunBranch(project, () => project.git("branch", "--move", "main", "trunk"));
  expect([code, run.summary, project.git("branch", "--list", "main")]).toEqual([
    3,
    expect.stringContaining("renamed or deleted"),
    "",
  ]);
});
