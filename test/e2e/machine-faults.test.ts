import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { findProgram } from "../../src/process/find-program.ts";
import { PAWL, planOf, readRun, test, until, WRITE } from "../support/project.ts";

const PRIVATE_MOUNTS = ["--user", "--map-root-user", "--mount"];
const canMount =
  spawnSync("unshare", [...PRIVATE_MOUNTS, "mount", "-t", "tmpfs", "none", "/mnt"]).status === 0;

for (const full of ["repo", "pawl"]) {
  const what = full === "repo" ? "the repository's disk" : "the workspaces' disk";
  test.skipIf(!canMount)(
    `when ${what} fills up, the run stops with that cause and loses nothing`,
    ({ project }) => {
      project.init({ "plan.md": planOf([{}, { needs: "1" }]) });
      const disk = join(project.top, full);
      const agent = `[ $PAWL_ACTION = start ] || exit 0; ${WRITE}; [ -e $OUT/first ] || cat /dev/zero > ${disk}/filler 2>/dev/null || true`;
      const run = `node ${PAWL} run plan.md --root ${project.root} --agent-command '${agent}'`;
      // The small disk exists only inside this shell, so the whole story is told there.
      const story = `
      mkdir -p ${disk}; cp -a ${disk} $OUT/copy; ${findProgram("mount")} -t tmpfs -o size=4m none ${disk}; cp -a $OUT/copy/. ${disk}
      ${run} > $OUT/log 2>&1 || echo $? > $OUT/first
      rm ${disk}/filler
      ${run} >&2; cd ${project.root}; cat 1.txt 2.txt; git fsck --no-dangling; node ${PAWL} journal verify >&2`;
      const result = spawnSync(String(findProgram("unshare")), [...PRIVATE_MOUNTS, "sh", "-ec", story], {
        env: project.env,
        encoding: "utf8",
      });

      expect([project.lines("first"), project.lines("log").join("\n")]).toEqual([
        ["1"],
        expect.stringMatching(/disk is full|no space left/i),
      ]);
      expect([result.status, result.stdout], result.stderr).toEqual([0, "1\n2\n"]);
    },
  );
}

test.concurrent("a stale lock in the user's checkout is named and left alone", async ({ project }) => {
  project.init({ "plan.md": planOf(1) }).write({ ".git/index.lock": "" });
  const { run } = await project.run(WRITE);
  expect([run.outcome, run.summary, project.has(".git/index.lock")]).toEqual([
    "held",
    expect.stringContaining("index.lock exists"),
    true,
  ]);

  project.sh("rm .git/index.lock");
  expect([(await project.run(WRITE)).code, project.lines("calls")]).toEqual([0, ["1 start"]]);
});

test("stale locks in a workspace and on the run's own refs are cleared", async ({ project }) => {
  project.init({ "plan.md": planOf([{}, { needs: "1" }]) });
  const agent = `${WRITE}; touch "$(git rev-parse --git-dir)/index.lock"`;
  const { run } = await project.run(agent, "--only", "1", "--hold");
  project.write({
    [`.git/refs/heads/${run.branch}.lock`]: "",
    [`.git/refs/pawl/${run.id}/tasks/2/2.1.lock`]: "",
  });
  expect([(await project.run(agent)).code, project.landed()]).toEqual([0, ["1", "2"]]);
});

const DELETIONS = {
  "its workspace": 'rm -rf "$PWD"',
  "every file of it": "rm -rf ./* .git",
  "every workspace": "rm -rf $PAWL_HOME/workspaces",
};
for (const [what, deletion] of Object.entries(DELETIONS)) {
  test(`an attempt that loses ${what} is resumed, and no deletion lands`, async ({ project }) => {
    project.init({ "plan.md": planOf(1) });
    const { tasks } = await project.run(`${WRITE}; [ $PAWL_ACTION = resume ] || ${deletion}`);
    expect([tasks[1].state, tasks[1].repairs, project.git("diff", "--name-status", "main~", "main")]).toEqual(
      ["landed", ["resume"], "A\t1.txt"],
    );
  });
}

test("a clock that jumps forward and back trips no limit", async ({ project }) => {
  project.init({ "plan.md": planOf([{}, { needs: "1" }]) });
  const preload = join(project.out, "clock.cjs");
  writeFileSync(
    preload,
    `const now = Date.now; Date.now = () => now() + Number(require("node:fs").readFileSync("${project.out}/offset", "utf8"));`,
  );
  writeFileSync(join(project.out, "offset"), "0");
  project.env.NODE_OPTIONS = `--require ${preload}`;

  const jump = "if [ $PAWL_TASK_ID = 1 ]; then echo 86400000; else echo -86400000; fi > $OUT/offset";
  const { code, run } = await project.run(`${jump}; sleep 0.3; ${WRITE}`);
  expect([code, run.tasks.map(({ attempts }) => attempts)]).toEqual([0, [1, 1]]);
});

test.concurrent("time that the machine sleeps counts against no limit", async ({ project }) => {
  project.init({ "plan.md": planOf(1) });
  const started = project.startRun(`await go; ${WRITE}`, "--timeout", "4s", "--idle-timeout", "4s");
  await until(() => project.lines("calls").length === 1);
  project.signalAll("SIGSTOP");
  await sleep(4500);
  project.signalAll("SIGCONT");
  await sleep(200);
  project.release("go");
  expect(readRun(await started.ended).tasks[1]).toMatchObject({ state: "landed", repairs: [] });
});
