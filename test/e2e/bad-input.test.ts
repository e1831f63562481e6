import { expect } from "vitest";
import { planOf, test } from "../support/project.ts";

const AGENT = ["--agent-command", "touch $OUT/calls"];
const run = (...flags: string[]) => ["run", "plan.md", ...AGENT, ...flags];

const CASES: [string, string, string[], RegExp][] = [
  ["no such file", planOf(1), ["run", "nope.md", ...AGENT], /nope\.md: /],
  ["no tasks", "# Notes\n\nJust prose.\n", run(), /plan\.md.*no task/i],
  ["a cycle", planOf([{ needs: "2" }, { needs: "1" }]), run(), /plan\.md:\d+: .*(cycle|each other)/i],
  ["an unknown id", planOf([{ needs: "Task 9" }]), run(), /plan\.md:7: .*9/],
  ["a repeated id", planOf(2).replace("Task 2", "Task 1"), run(), /plan\.md:13: .*1/],
  ["no agent", planOf(1), ["run", "plan.md"], /No coding agent is installed[\s\S]*--agent-command/],
  ["an unknown agent", planOf(1), ["run", "plan.md", "--agent", "clod"], /clod/],
  ["no check", planOf([{ check: null }]), run(), /--check[\s\S]*--no-checks/],
  ["both --check and --no-checks", planOf(1), run("--check", "true", "--no-checks"), /contradict/],
  ["a bad duration", planOf(1), run("--timeout", "10"), /timeout: "10" is not a duration[\s\S]*500ms/],
  ["too many jobs", planOf(1), run("--jobs", "1000"), /jobs/],
  ["a budget that is no number", planOf(1), run("--budget", "lots"), /budget/],
  ["a bad branch name", planOf(1), run("--onto", "a..b"), /not a valid branch name/],
  ["a root that is not there", planOf(1), run("--root", "missing"), /no such folder/],
  ["a root that is a file", planOf(1), run("--root", "plan.md"), /no such folder/],
  ["a folder that is no repository", planOf(1), run("--root", "../out"), /not a git repository/],
  ["an unknown run", planOf(1), ["audit", "nope"], /no run "nope"/],
  ["an unknown gate", planOf(1), ["gate", "show", "g1"], /no gate "g1"/],
];

for (const [name, plan, args, message] of CASES) {
  test(`${name} exits 2 with its cause and fix, before any agent starts`, async ({ project }) => {
    project.init({ "plan.md": plan });
    const { code, stdout, stderr } = await project.pawl(...args, "--json");
    expect([code, project.lines("calls"), project.has(".git/pawl")]).toEqual([2, [], false]);
    expect(stderr).toMatch(message);
    expect(stderr).toContain("Fix: ");
    expect(stderr).not.toMatch(/^\s+at /m);
    expect(JSON.parse(stdout).problems[0].fix).toBeTruthy();
  });
}

test("a detached HEAD asks for --onto", async ({ project }) => {
  project.init({ "plan.md": planOf(1) }).git("switch", "--detach");
  expect(await project.pawl(...run())).toMatchObject({ code: 2, stderr: expect.stringContaining("--onto") });
});

test("another user's repository is refused with git's own remedy", async ({ project }) => {
  project.init().env.GIT_TEST_ASSUME_DIFFERENT_OWNER = "1";
  const { code, stderr } = await project.pawl("status");
  expect([code, stderr]).toEqual([2, expect.stringMatching(/another user.*Fix: .*safe\.directory/s)]);
});

test("a git that is too old is refused", async ({ project }) => {
  project.init({ "plan.md": planOf(1) });
  project.sh(`real=$(readlink "$PATH/git"); rm "$PATH/git"
    printf '#!/bin/sh\\ncase "$*" in *--version) echo git version 2.34.1 ;; *) exec %s "$@" ;; esac\\n' "$real" > "$PATH/git"; chmod +x "$PATH/git"`);
  expect(await project.pawl(...run())).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Git 2.34.1 is too old"),
  });
});

test("a mistyped flag exits 2 with a suggestion", async ({ project }) => {
  project.init();
  expect(await project.pawl("run", "plan.md", "--job", "2")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--jobs"),
  });
});
