import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect } from "vitest";
import { Session } from "../../../src/app/session.ts";
import { openRepository } from "../../../src/git/repository.ts";
import { decideFor, performStep } from "../../../src/pulls/perform-step.ts";
import { lookAt } from "../../../src/pulls/poll-pulls.ts";
import { pullSettingsOf } from "../../../src/pulls/pull-settings.ts";
import { findPull } from "../../../src/pulls/pull-store.ts";
import { connectGitHub } from "../../../src/trackers/github/github-client.ts";
import { GITHUB_TOKEN } from "../../support/mock-github/index.ts";
import { planOf, until, WRITE } from "../../support/project.ts";
import { configure, pushFromElsewhere, test, untilMended } from "./support.ts";

const PR = ["--land", "pr"];

describe.concurrent("--land pr", () => {
  test("opens one pull request with the evidence, adds to it, and leaves the merge to a person", async ({
    project,
    github,
  }) => {
    const { pulls } = github;
    const base = project.head();
    project.commit({ "private.txt": "not for the remote" });
    const agent = `${WRITE}; echo "[$GITHUB_TOKEN]" >> "$OUT/token"`;
    const first = await project.run(agent, ...PR);
    expect(first).toMatchObject({
      code: 0,
      run: { outcome: "success", pullRequest: { state: "ready", number: 1 } },
    });
    expect(first.stderr).toContain("main has 1 commit that origin lacks");
    expect(pulls.get(1).body).toContain("passed  test -f 1.txt");
    expect(project.lines("token")).toEqual(["[]"]);

    project.write({ "plan.md": planOf(2) });
    const second = await project.run(agent, ...PR);
    expect(pulls.rows).toHaveLength(1);
    expect(pulls.get(1).body).toContain(`holds for commit ${second.run.pullRequest.head}`);
    expect(pulls.git("ls-tree", "--name-only", pulls.get(1).head.sha)).toBe(
      "1.txt\n2.txt\nREADME.md\nplan.md",
    );
    expect([pulls.git("rev-parse", "main"), project.landed()]).toEqual([base, []]);

    const asked = github.requests.length;
    expect((await project.json("status")).runs[0].pullRequest.state).toBe("ready");
    expect(github.requests).toHaveLength(asked);

    // With no trailers, and its lines have changed since.
    pulls.merge(1, { merge_method: "squash" });
    pushFromElsewhere(project, "main", "1.txt");
    expect(await project.run(agent, ...PR)).toMatchObject({
      code: 0,
      run: { pullRequest: { state: "merged" } },
    });
    expect([project.lines("calls"), pulls.rows.length]).toEqual([["1 start", "2 start"], 1]);
  });

  test("pushes nothing unless asked, without a token, or when a task fails", async ({ project, github }) => {
    expect((await project.run("true", ...PR)).run).toMatchObject({
      outcome: "failed",
      pullRequest: { state: "stuck" },
    });
    expect((await project.run(`${WRITE}; echo "$GITHUB_TOKEN" > "$OUT/token"`)).code).toBe(0);
    expect(project.lines("token")).toEqual([GITHUB_TOKEN]);
    await project.pawl("queue", "add", "--message", "Ask", "--check", "test -f q1.txt");
    const { task } = await project.json("queue", "run", "--agent-command", "echo Which one?");
    await project.pawl("gate", "answer", task.judgement.gate, "That one");
    expect((await project.json("queue", "run", ...PR)).task.judgement.blocker).toContain("It began on main");
    delete project.env.GITHUB_TOKEN;
    expect(await project.run(WRITE, ...PR)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("no token"),
    });
    expect(github.pulls.git("for-each-ref", "--format=%(refname)")).toBe("refs/heads/main");
    expect(github.count(/^(POST|PUT|PATCH)/)).toBe(0);
  });

  test("killed at each step, it feeds failed CI back, checks again on a moved base, and merges that very tree once", async ({
    project,
    github,
  }) => {
    const { pulls } = github;
    configure(project, github, { merge: "squash" }, { land: "pr" });
    Object.assign(pulls, {
      ci: untilMended,
      log: [
        ...Array(20_000).fill("noise"),
        `the cause ${GITHUB_TOKEN}`,
        "##[error]Exit 1",
        ...Array(300).fill("Cleaning up"),
      ]
        .map((line) => `2030-01-01T00:00:00.0000000Z ${line}`)
        .join("\n"),
    });
    const agent = `${WRITE}; cat > "$OUT/prompt"
      if [ "$PAWL_TASK_ID $PAWL_ACTION" = "mend-ci-1 start" ]; then mkdir .github; touch .github/ci.yml; else rm -rf .github; fi`;

    let current = project.startRun(agent);
    const steps = [/^POST \/pulls/, /logs$/, /^PATCH/, /^PUT/];
    for (const step of steps) github.befall(step, () => void current.kill());
    for (const step of steps) {
      expect((await current.ended).code).toBe(null);
      if (step.test("PATCH")) pushFromElsewhere(project, "main", "other.txt");
      current = project.start(["pr", "watch"]);
    }
    const { code } = await current.ended;
    const [run] = (await project.json("status")).runs;
    expect([pulls.rows.length, github.count(/^PUT/)]).toEqual([1, 1]);
    expect([code, run.pullRequest]).toMatchObject([0, { state: "merged", revisions: 1 }]);
    expect(project.lines("calls")).toEqual(["1 start", "mend-ci-1 start", "mend-ci-1 revise"]);
    const prompt = project.lines("prompt").join("\n");
    for (const part of [
      "build says failure",
      "src/a.c:7: Annotated",
      "noise\nthe cause [masked",
      "which defines CI",
    ])
      expect(prompt).toContain(part);
    expect(pulls.git("rev-parse", "main^{tree}")).toBe(
      project.git("rev-parse", `${run.pullRequest.head}^{tree}`),
    );
    expect(pulls.git("ls-tree", "--name-only", "main")).toContain("mend-ci-1.txt\nother.txt");

    expect(pulls.git("log", "-1", "--format=%B", "main")).toMatch(
      /Pawl-Task: 1\n[\s\S]*Pawl-Task: mend-ci-1/,
    );
    expect((await project.pawl("journal", "verify")).code).toBe(0);
  });

  test("each step refuses what it must", async ({ project, github }) => {
    const { pulls } = github;
    project.env.PAWL_GITHUB_TOKEN = GITHUB_TOKEN;
    project.write({ ".git/hooks/pre-push": '#!/bin/sh\necho "[$PAWL_GITHUB_TOKEN]" > "$OUT/hook"' });
    const { run } = await project.run(WRITE, ...PR);
    expect(project.lines("hook")).toEqual(["[]"]);
    const session = new Session(project.root);
    const { journal, places } = session;
    const site = { config: { github: github.config }, places, root: project.root, environment: project.env };
    const desk = {
      ...{
        journal,
        now: Date.now,
        settings: pullSettingsOf({ pullRequests: { merge: "merge", settle: 1 } }),
      },
      client: await connectGitHub(site),
      remote: { name: "origin", repository: await openRepository(session.place), places },
    };
    const pull = findPull(journal, run.id);
    const merge = (objection?: object) =>
      performStep({ ...desk, vetMerge: () => objection }, pull, { do: "merge", method: "merge" });

    await expect(merge({ message: "A window forbids it." })).rejects.toThrow("A window forbids it.");
    await expect(performStep(desk, { ...pull, rebuilds: 5 }, { do: "rebuild" })).rejects.toThrow(
      "rebuilt 5 times",
    );
    expect(github.count(/^PUT/)).toBe(0);

    // CI that fails on the base too costs no revision.
    const { ci } = pulls;
    pulls.ci = () => ({ "status/lint": "error" });
    const sighting = { checks: [{ name: "status/lint", state: "failed" }] };
    await expect(performStep(desk, { ...pull, sighting }, { do: "revise" })).rejects.toThrow(
      "(status/lint), as it does on main itself",
    );
    pulls.ci = ci;

    // Someone else's commit is neither merged nor overwritten.
    const { commit } = pull.head;
    github.befall(/^PUT/, () => pushFromElsewhere(project, pull.branch, "other.txt"));
    await expect(merge()).rejects.toThrow("Head branch was modified");
    expect(decideFor(desk, findPull(journal, run.id)).summary).toContain("Someone else has pushed");
    await expect(performStep(desk, pull, { do: "push", ...pull.head })).rejects.toThrow(
      "commits that Pawl did not push",
    );
    pulls.git("update-ref", `refs/heads/${pull.branch}`, commit);

    // One that a person closed is not opened again.
    pulls.close(1);
    await performStep(desk, pull, { do: "describe" });
    expect(pulls.rows).toMatchObject([{ state: "closed" }]);
    pulls.rows[0].state = "open";

    await lookAt(desk, pull);
    await sleep(2);
    github.befall(/^PUT/, () => pushFromElsewhere(project, "main", "other.txt"));
    await merge();
    expect(decideFor(desk, findPull(journal, run.id)).summary).toContain("the merged tree is unchecked");
    session.close();
  });

  test("loops over a plan and a queue rebase their work onto the base, and then rest", async ({
    project,
    github,
  }) => {
    configure(project, github, { merge: "rebase" }, { land: "pr" });
    await project.pawl("queue", "add", "--message", "Write it", "--check", "test -f q1.txt");
    for (const [kind, name] of [
      ["plan", "plan.md"],
      ["queue", "default"],
    ]) {
      await project.pawl("loop", "add", kind, "--every", "1d", `--${kind}`, name, "--agent-command", WRITE);
      expect((await project.json("loop", "run", kind)).outcome).toBe("change-proved");
    }
    expect((await project.json("loop", "run", "plan")).outcome).toBe("nothing-needed");
    expect(github.pulls.git("ls-tree", "--name-only", "main")).toBe("1.txt\nREADME.md\nplan.md\nq1.txt");
    const history = github.pulls.git(
      "log",
      "--format=%cn %(trailers:key=Pawl-Task,valueonly,separator=)",
      "main",
    );
    expect(history).toBe("GitHub q1\nGitHub 1\nTest");
  });

  test("a queue's task is published at once, and the scheduler takes it to its merge", async ({
    project,
    github,
  }) => {
    configure(project, github, { merge: "merge" }, { queues: { default: { land: "pr" } } });
    Object.assign(github.pulls, { ci: () => ({ build: "pending" }), needsReview: true });
    await project.pawl("queue", "add", "--message", "Write it", "--check", "test -f q1.txt");
    const { task } = await project.json("queue", "run", "--no-wait", "--agent-command", WRITE);
    expect(task.pullRequest).toMatchObject({ state: "checking", number: 1 });

    github.pulls.ci = untilMended;
    project.start(["serve", "--port", "0"]);
    await until(() => github.count(/^PUT .* 405/) > 0 && github.requests.at(-1)?.endsWith("304"));
    github.pulls.needsReview = false;
    await until(() => github.pulls.get(1).merged_at);
    expect(github.pulls.git("ls-tree", "--name-only", "main")).toContain("mend-ci-1.txt");
  });

  test("a loop keeps one pull request open, and leaves a closed one's work behind", async ({
    project,
    github,
  }) => {
    const agent = `${WRITE}; echo Done > "$PAWL_PRODUCT_FILE"`;
    await project.pawl(
      "loop",
      "add",
      "tidy",
      "--every",
      "1d",
      "--prompt",
      "Tidy",
      "--check",
      "true",
      ...PR,
      "--agent-command",
      agent,
    );
    for (const _ of [1, 2])
      expect((await project.json("loop", "run", "tidy")).outcome).toBe("approval-requested");
    github.pulls.close(1);
    configure(project, github, { merge: "merge" });
    expect((await project.json("loop", "run", "tidy")).outcome).toBe("change-proved");
    expect(github.pulls.git("ls-tree", "--name-only", "main")).toBe("README.md\nplan.md\ntick-3.txt");
  });
});
