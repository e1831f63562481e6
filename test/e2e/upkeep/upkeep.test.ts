import { expect } from "vitest";
import { specOf } from "../../projects/specs.ts";
import { type Project, planOf, test, until, WRITE } from "../../support/project.ts";
import { configOf } from "../agents/support.ts";

function countWorkspaces(project: Project) {
  return project.git("worktree", "list").split("\n").length - 1;
}

test("init writes a commented config from what it finds, and never overwrites one", async ({ project }) => {
  project.init({ "go.mod": "module example\n", "go.sum": "", ".gitignore": ".env\n" });
  project.write({ ".env": "" });

  expect((await project.pawl("init")).code).toBe(0);
  expect(project.read(".pawl/config.yaml").split("\n")).toEqual(
    expect.arrayContaining(['# checks: ["go test ./..."]', '# setup: "go mod download"', '# copy: [".env"]']),
  );
  expect(project.read(".pawl/config.yaml")).not.toMatch(/queue|loop|window|project/i);
  expect(await project.pawl("init")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("exists already"),
  });
});

test("a config that is wrong or misnamed stops a run with its file, line and fix", async ({ project }) => {
  project.init({ "plan.md": planOf(1), ".pawl/config.yml": "jobs: 2\ntimeout: soon\n" });
  expect(await project.run(WRITE)).toMatchObject({ code: 2, stderr: expect.stringContaining("Rename it") });

  project.git("mv", ".pawl/config.yml", ".pawl/config.yaml");
  const { code, stderr } = await project.run(WRITE);
  expect(code).toBe(2);
  expect(stderr).toMatch(/\.pawl\/config\.yaml:2: timeout: "soon" is not a duration.*such as 500ms/s);
  expect(project.lines("calls")).toEqual([]);
});

test("a monorepo whose packages have no tests has no check", async ({ project }) => {
  project.init({
    "plan.md": planOf([{ check: null }]),
    "package.json": "{}",
    "pnpm-workspace.yaml": 'packages: ["packages/*"]\n',
    "packages/a/package.json": '{"scripts": {"test": "echo \\"Error: no test specified\\" && exit 1"}}',
  });

  expect(await project.run(WRITE)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("There is no check"),
  });
});

test("doctor passes a sound repository, and names the fix for each fault of a broken one", async ({
  project,
}) => {
  project.init(configOf({ agent: { command: "true" }, checks: "true" }));
  const sound = await project.json("doctor");
  expect(sound.ok).toBe(true);
  expect(new Set(sound.findings.map(({ topic }) => topic))).toEqual(
    new Set(["git", "config", "agents", "disk", "locks", "journal"]),
  );

  project.write({ ".pawl/config.yaml": "job: 2\n", ".git/pawl/journal.db": "This is no database." });
  project.sh(`
    touch -t 202001010000 .git/index.lock
    git config commit.gpgSign true; git config gpg.program false`);
  const { code, stdout } = await project.pawl("doctor", "--json");
  const problems = JSON.parse(stdout).findings.filter(({ status }) => status === "problem");
  expect(code).toBe(1);
  expect(problems).toMatchObject([
    { topic: "git", fix: expect.stringContaining("Unlock the key") },
    {
      topic: "config",
      message: expect.stringContaining("config.yaml:1"),
      fix: expect.stringContaining("jobs"),
    },
    { topic: "agents", fix: expect.stringContaining("Install one of") },
    {
      topic: "locks",
      message: expect.stringContaining("index.lock"),
      fix: expect.stringContaining("delete it"),
    },
    { topic: "journal", fix: expect.stringContaining("aside") },
  ]);
});

test("doctor and verify read every project's spec", async ({ project }) => {
  project.init(configOf({ agent: { command: "true" }, checks: "true" }));
  project.write({
    ".pawl/projects/sound.yaml": specOf(),
    ".pawl/projects/wrong.yaml": specOf({ outcome: "" }),
  });

  for (const { ok, findings } of await Promise.all([project.json("doctor"), project.json("verify")])) {
    expect([ok, findings.filter(({ topic }) => topic === "projects")]).toMatchObject([
      false,
      [
        { status: "ok", message: "sound: 1 requirement, 1 item; not planned yet" },
        { status: "problem", message: expect.stringContaining("wrong.yaml:1: outcome") },
      ],
    ]);
  }
});

test("gc frees all but the work that has not landed", async ({ project }) => {
  project.init({ "plan.md": planOf([{}, {}, {}, { check: "false" }]) });
  const { run, tasks } = await project.run(WRITE, "--jobs", "2");
  const workspaces = countWorkspaces(project);
  expect(workspaces).toBeGreaterThan(2);
  expect(await project.json("gc")).toMatchObject({ workspaces, refs: 0, transcripts: 0 });
  expect(countWorkspaces(project)).toBe(0);
  expect(project.sh('find "$PAWL_HOME/workspaces" -type f')).toBe("");

  // The journal still says that the last task to land is on the target.
  project.git("reset", "--quiet", "--hard", "HEAD~");
  const collected = await project.json("gc", "--all");
  expect(collected).toMatchObject({
    refs: 2,
    transcripts: 2,
    kept: [expect.stringContaining("has not landed")],
  });
  project.sh("git reflog expire --expire=now --all; git gc --quiet --prune=now");
  expect(project.git("show", `${tasks[4].ref}:4.txt`)).toBe("4");
  expect(project.sh(`ls .git/pawl/runs/${run.id}/tasks`).split("\n")).toHaveLength(2);
  expect(project.has(`.git/pawl/runs/${run.id}/checks`)).toBe(false);
});

test("gc leaves alone a live run's workspaces, a dead run's unsaved work and work that waits to land", async ({
  project,
}) => {
  project.init({ "plan.md": planOf(1) });
  const agent = `${WRITE}; touch $OUT/written; await go`;
  const running = project.startRun(agent, "--hold");
  await until(() => project.lines("written").length > 0);
  expect(await project.json("gc", "--all")).toMatchObject({
    workspaces: 0,
    kept: [expect.stringContaining("is using it")],
  });

  await running.kill();
  expect(await project.json("gc", "--all")).toMatchObject({
    workspaces: 0,
    kept: [expect.stringContaining("unsaved work")],
  });
  expect((await project.pawl("doctor")).stdout).toMatch(/The runner of .* died/);

  project.release("go");
  expect((await project.run(agent, "--hold")).run.outcome).toBe("held");
  expect(await project.json("gc", "--all")).toMatchObject({ refs: 0, transcripts: 0 });
  expect((await project.run(agent)).code).toBe(0);
  expect(project.lines("calls")).toEqual(["1 start"]);
});
