import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { tryLock } from "../../../src/journal/lock.ts";
import { PAWL, type Project, test, until } from "../../support/project.ts";

const TASK = ["--task-id", "q1"];
const LONG = "line\n".repeat(20);

/** Runs one queue task, whose agent is this script. */
async function runTask(project: Project, script: string, queue = {}) {
  const config = { agent: { command: script }, checks: "test ! -e broken", queues: { default: queue } };
  project.write({ ".pawl/config.yaml": JSON.stringify(config) });
  await project.pawl("queue", "add", "--message", "Change things");
  return project.json("queue", "run");
}

const apply = (project: Project, ...flags: string[]) =>
  project.json("code", "patch-apply", "--confirm-apply", ...flags);
const cleanUp = (project: Project) => project.pawl("code", "worktree-cleanup", ...TASK, "--confirm-cleanup");
const taskRefs = (project: Project) => project.git("for-each-ref", "refs/pawl", "refs/heads/pawl-runs");

test("every kind of change survives export, cleanup and apply, and the user's own work stays", async ({
  project,
}) => {
  const files = {
    "old.txt": LONG,
    "run.sh": "true\n",
    gone: "x",
    "was-folder/a": "a",
    "was-file": "f",
    "mine.txt": "1\n",
  };
  project.init({ ...files, "latin.txt": "cafe\n" });
  project.git("config", "apply.whitespace", "fix");
  const base = project.head();
  await runTask(
    project,
    String.raw`mv old.txt "new name.txt"; chmod +x run.sh; rm -r gone was-folder was-file; ln -s run.sh link
    echo file > was-folder; mkdir was-file; echo b > was-file/b; : > empty
    printf 'caf\351  \r\n' > latin.txt; printf '\0\1\377' > image.bin; echo x > "$(printf 'na\357ve')"`,
  );
  expect((await project.json("code", "task-status")).tasks).toMatchObject([{ id: "q1", stage: "ready" }]);
  expect((await project.json("status")).runs[0].next).toContain("pawl code task-autoflow");
  const inspected = await project.json("code", "worktree-inspect", ...TASK);
  expect(inspected.files).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ change: "renamed", from: "old.txt", path: "new name.txt" }),
      expect.objectContaining({ path: "image.bin", isBinary: true }),
      expect.objectContaining({ path: "run.sh", mode: "100755" }),
      expect.objectContaining({ path: "was-file/b", insertions: 1 }),
    ]),
  );
  expect((await project.pawl("code", "worktree-diff", ...TASK)).stdout).toContain("rename to new name.txt");

  const flow = await project.json(
    "code",
    "task-autoflow",
    "--queue",
    "default",
    ...TASK,
    "--until",
    "closeout",
  );
  const [patch, , review, closeout] = flow.steps.map(({ file }) => file);
  expect(readFileSync(review, "utf8")).toContain("passed: test ! -e broken");
  expect(JSON.parse(readFileSync(closeout, "utf8"))).toMatchObject({
    tree: inspected.tree,
    plan: { status: "ready" },
  });

  // From here on, the patch is the only copy of the work.
  expect([(await cleanUp(project)).code, taskRefs(project)]).toEqual([0, ""]);
  await project.pawl("gc");
  project.sh("git reflog expire --expire=now --all; git prune");
  expect(() => project.git("cat-file", "-e", inspected.tree)).toThrow();
  expect((await project.pawl("verify")).code).toBe(0);

  project.sh("echo 2 > mine.txt; git add mine.txt; echo 3 > mine.txt");
  const index = readFileSync(join(project.root, ".git/index"));
  expect((await project.pawl("code", "patch-apply", "--patch", patch)).stderr).toContain("--confirm-apply");
  expect(await apply(project, "--patch", patch)).toMatchObject({ applied: true });
  const [task] = (await project.json("queue", "status")).tasks;
  expect([task.stage, task.judgement.next]).toEqual(["applied", undefined]);
  expect((await project.json("status")).runs[0].next).toBeUndefined();
  expect(await apply(project, ...TASK)).toMatchObject({ status: "empty", applied: false });
  expect([project.head(), project.read("mine.txt"), readFileSync(join(project.root, ".git/index"))]).toEqual([
    base,
    "3\n",
    index,
  ]);
  expect(project.sh("echo 1 > mine.txt; rm -r .pawl; git add -A; git write-tree")).toBe(inspected.tree);

  project.git("commit", "-qm", "Take it");
  expect(await project.json("code", "patch-apply-plan", ...TASK)).toMatchObject({
    status: "empty",
    hasBaseMoved: true,
  });
  expect((await project.pawl("journal", "verify")).code).toBe(0);
});

test("apply refuses the user's changes on its paths, a conflict, and a patch that was edited", async ({
  project,
}) => {
  project.init({ edited: "1\n", staged: "1\n", hidden: "1\n", clean: "1\n" });
  await runTask(
    project,
    "mkdir deep; for f in edited staged hidden clean untracked ignored deep/f; do echo agent > $f; done",
  );
  const { status, task } = await project.json("code", "patch-apply-plan", ...TASK);
  const { patch } = task;
  expect([status, task.stage]).toEqual(["ready", "exported"]);

  project.sh(`echo 2 > staged; git add staged; echo 1 > staged; git update-index --assume-unchanged hidden
    echo ignored > .gitignore; for f in edited hidden untracked ignored deep unrelated; do echo user > $f; done`);
  const dirty = ["deep", "edited", "hidden", "ignored", "staged", "untracked"];
  const planned = await project.pawl("code", "patch-apply-plan", "--patch", patch, "--json");
  expect([planned.code, JSON.parse(planned.stdout)]).toMatchObject([
    1,
    { status: "dirty_affected_files", dirty },
  ]);
  expect([(await apply(project, ...TASK)).applied, project.read("clean"), project.read("ignored")]).toEqual([
    false,
    "1\n",
    "user\n",
  ]);

  project.commit({ edited: "user\n" });
  expect(await apply(project, ...TASK)).toMatchObject({
    status: "rejected",
    summary: expect.stringContaining("conflicts"),
  });

  writeFileSync(patch, readFileSync(patch, "utf8").replace("+agent", "+other"));
  expect((await apply(project, "--patch", patch)).summary).toContain("no longer gives the tree");
  expect((await cleanUp(project)).stderr).toContain("no verified patch");
  expect((await apply(project, "--patch", "README.md")).error).toContain("names no task");
});

test("apply refuses a patch that changes a submodule", async ({ project }) => {
  project.init();
  project.sh(
    `mkdir lib; git update-index --add --cacheinfo 160000,${project.head()},lib; git commit -qm Lib`,
  );
  await runTask(project, "rmdir lib; echo work > work.txt");
  expect([await apply(project, ...TASK), project.has("work.txt")]).toMatchObject([
    { status: "rejected", summary: expect.stringContaining("changes a submodule") },
    false,
  ]);
});

test("only approved, accepted work is applied, and only by the operator", async ({ project }) => {
  project.init();
  const inside = `"${process.execPath}" "${PAWL}" --root "${project.root}" code`;
  const script = `echo work > work.txt; [ $PAWL_TASK_ID = q1 ] && exit; touch broken
    ${inside} patch-apply --task-id q1 --confirm-apply 2>> $OUT/inside
    ${inside} worktree-cleanup --task-id q1 --confirm-cleanup 2>> $OUT/inside; true`;
  await runTask(project, script, { approval: true });
  const flow = await project.pawl("code", "task-autoflow", ...TASK);
  expect([flow.code, flow.stdout]).toEqual([3, expect.not.stringContaining("closeout")]);
  expect((await project.pawl("code", "patch-apply", ...TASK, "--confirm-apply")).code).toBe(3);
  expect((await cleanUp(project)).stderr).toContain("still needs this work");
  await project.pawl("queue", "human-decision", ...TASK, "--decision", "approve");

  await runTask(project, script);
  expect(project.lines("inside").filter((line) => line.includes("Only the operator"))).toHaveLength(2);
  await project.pawl("code", "worktree-export", "--task-id", "q2");
  expect((await apply(project, "--task-id", "q2")).summary).toContain("needs_revision, not ready_to_apply");
  expect(project.has("work.txt")).toBe(false);

  await project.pawl("code", "worktree-export", ...TASK);
  expect([(await apply(project, ...TASK)).applied, project.read("work.txt")]).toEqual([true, "work\n"]);
});

test("an apply that fails is undone, and one that is killed is finished; cleanup keeps what no patch holds", async ({
  project,
}) => {
  project.init({ "a.txt": "old\n", "z.slow": "old\n", ".gitattributes": "*.slow filter=slow\n" });
  await runTask(project, "mkdir b; for f in a.txt b/new.txt z.slow; do echo new > $f; done");
  const refs = taskRefs(project);
  expect((await project.pawl("code", "worktree-cleanup", ...TASK)).stderr).toContain("--confirm-cleanup");
  expect([(await cleanUp(project)).stderr, taskRefs(project)]).toEqual([
    expect.stringContaining("no verified patch"),
    refs,
  ]);
  await project.pawl("code", "worktree-export", ...TASK);

  const setFilter = (smudge) => project.git("config", "filter.slow.smudge", smudge);
  project.sh("git config filter.slow.clean cat; git config filter.slow.required true");
  setFilter("grep -v new");
  expect((await apply(project, ...TASK)).error).toContain("Nothing was applied");
  expect([project.git("status", "--porcelain", "-uno"), project.has("b")]).toEqual(["", false]);

  setFilter('echo > "$OUT/smudging"; sleep 600');
  project.start(["code", "patch-apply", ...TASK, "--confirm-apply"]);
  await until(() => project.lines("smudging").length > 0);
  project.killAll();
  setFilter("cat");
  project.write({ "a.txt": "the user's\n" });
  expect(await apply(project, ...TASK)).toMatchObject({ dirty: ["a.txt"], task: { stage: "applying" } });
  rmSync(join(project.root, "a.txt"));
  const { task } = await apply(project, ...TASK);
  expect([task.stage, project.sh("cat a.txt b/new.txt z.slow")]).toEqual(["applied", "new\nnew\nnew"]);

  project.sh(`git worktree add -q ../look ${task.branch}; git -C ../look commit -q --allow-empty -m Mine`);
  expect((await cleanUp(project)).stderr).toContain("is checked out");
  project.git("worktree", "remove", "../look");
  const runLock = tryLock(join(project.root, ".git/pawl/locks", task.branch.replace("pawl-runs/", "run-")));
  expect((await cleanUp(project)).stderr).toContain("is running");
  runLock?.release();
  expect((await cleanUp(project)).stdout).toContain(`Kept refs/heads/${task.branch}`);
  expect(project.git("log", "-1", "--format=%s", task.branch)).toBe("Mine");
});
