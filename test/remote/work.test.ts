import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { sha256 } from "../../src/core/digest.ts";
import { answerGate, claudeResult, eventsOf, openGates } from "../e2e/agents/support.ts";
import { PAWL, planOf, readRun, test, until, WRITE } from "../support/project.ts";
import { Fleet, NOTE_WORKER } from "./fleet.ts";

describe.concurrent("work on workers", () => {
  test("a run says that no worker serves, waits for one, and leaves no ref behind", async ({ project }) => {
    const fleet = new Fleet(project.init());
    // Neither the plan nor this commit is on the remote.
    project.commit({ "local.txt": "" });
    project.write({ "plan.md": planOf([{}, { needs: "1" }]) });
    const started = fleet.startRun(
      `${NOTE_WORKER}; test -f local.txt -a -f plan.md && ${WRITE}`,
      "--check",
      "echo on $WORKER",
    );
    await until(() => started.output.stderr.includes(`No worker is serving ${fleet.taskQueue}`));
    expect((await project.pawl("status")).stdout).toContain(`pawl worker --temporal ${fleet.address}`);

    const worker = await fleet.serve("w1", "--jobs", "2", "--label", "GPU");
    const { code, tasks } = readRun(await started.ended);
    expect([code, project.landed(), tasks[2].worker]).toEqual([0, ["1", "2"], "w1"]);
    expect(project.lines("where")).toEqual(["1 start w1", "2 start w1"]);
    expect(fleet.refsIn(fleet.origin)).toEqual([]);
    expect(project.git("-C", fleet.origin, "log", "--format=%s", "main")).toBe("First");

    const { output } = (await eventsOf(project, "check.ran"))[0].evidence;
    expect([readFileSync(output.file, "utf8"), output.digest]).toEqual(["on w1\n", sha256("on w1\n")]);
    const attempts = (await fleet.activities("attempt", 2)).filter(({ type }) => type === "attempt");
    expect(attempts.map(({ id, tries }) => `${id.split("/tasks/")[1]} ${tries}`).sort()).toEqual([
      "1/1.1 1",
      "2/1.1 1",
    ]);

    await until(async () => /WORKER.*\nw1 +0 of 2 +gpu/.test((await project.pawl("status")).stdout));
    expect(await worker.kill("SIGTERM")).toMatchObject({ code: 0, stdout: "The worker w1 has stopped.\n" });
    expect(await project.json("status")).toMatchObject({
      workers: [],
      workersNote: expect.stringContaining("No worker"),
    });
  });

  test("labels route a task and its checks, and a worker runs no more than its jobs", async ({ project }) => {
    const gpu = (id: number) => ({ text: "**Runs on:** gpu", check: `test -f ${id}.txt -a "$WORKER" = big` });
    const fleet = new Fleet(project.init({ "plan.md": planOf([gpu(1), gpu(2), {}, {}]) }));
    await fleet.serve("small", "--jobs", "1");
    const agent = `mkdir $OUT/busy-$WORKER || echo >> $OUT/overlap; ${NOTE_WORKER}; sleep 0.3; ${WRITE}; rmdir $OUT/busy-$WORKER`;
    const started = fleet.startRun(agent, "--jobs", "4");
    await until(
      () => started.output.stderr.includes("No worker with the label gpu") && project.landed().length === 2,
    );
    expect((await project.pawl("status")).stdout).toContain("waiting for a worker with the label gpu");

    await fleet.serve("big", "--jobs", "1", "--label", "gpu");
    expect((await started.ended).code).toBe(0);
    expect(project.lines("where").sort()).toEqual([
      "1 start big",
      "2 start big",
      "3 start small",
      "4 start small",
    ]);
    expect(project.lines("overlap")).toEqual([]);
  });

  test("without --jobs, a run fills all the workers", async ({ project }) => {
    const fleet = new Fleet(project.init({ "plan.md": planOf(6) }));
    await fleet.serve("w1", "--jobs", "6");
    const started = fleet.startRun(`await go; ${WRITE}`);
    await until(() => project.lines("calls").length === 6);
    expect((await fleet.listWorkers())[0].tasks).toHaveLength(6);
    project.release("go");
    expect((await started.ended).code).toBe(0);
  });

  test("logs and checkpoints arrive live, and megabytes pass without a large payload", async ({
    project,
  }) => {
    const text = randomBytes(150_000)
      .toString("base64")
      .replace(/.{100}/g, "$&\n");
    const fleet = new Fleet(project.init());
    const tasks = [{ title: "Write", goal: text.repeat(3), checks: ["sh noisy.sh"] }];
    project.commit({
      "noisy.sh": "head -c 2200000 /dev/urandom | tr -dc '\\0-\\177'; head -c 1500000 /dev/zero",
    });
    project.write({ "plan.json": JSON.stringify({ context: text, tasks }), "plan.md": "" });
    await fleet.serve("w1");
    const agent = `cat > $OUT/prompt; echo '{"checkpoint": "halfway"}' > $PAWL_REPORT_FILE
      cat $OUT/prompt; echo "é first"; until [ -e $OUT/go ]; do sleep 0.05; done; cat $OUT/prompt $OUT/prompt; echo last; ${WRITE}`;
    const started = project.start(["run", "plan.json", "--agent-command", agent, ...fleet.flags]);
    await until(() => started.output.stderr.includes("halfway"));
    const logs = project.start(["logs", "1", "--follow", "--raw"]);
    await until(() => logs.output.stdout.includes("é first"));
    project.release("go");

    const prompt = readFileSync(join(project.out, "prompt"), "utf8");
    expect([(await started.ended).code, prompt.length > 800_000]).toEqual([0, true]);
    expect(sha256((await logs.ended).stdout)).toBe(sha256(`${prompt}é first\n${prompt}${prompt}last\n`));
    const { output } = (await eventsOf(project, "check.ran")).at(-1).evidence;
    expect(readFileSync(output.file).length).toBeGreaterThan(2_400_000);
    const sizes = (await fleet.activities("attempt", 1)).flatMap(({ texts }) =>
      texts.map(({ length }) => length),
    );
    expect(Math.max(...sizes)).toBeLessThan(256 * 1024);
    expect(fleet.refsIn(fleet.origin)).toEqual([]);
  });

  test("no key, secret answer or copied file reaches Temporal or the remote", async ({ project }) => {
    const secrets = { here: "coordinator-key-1", there: "worker-key-1", answer: "zebrax", file: "FILE-1" };
    const fleet = new Fleet(project.init({ ".gitignore": ".env\n" }));
    project.write({ ".env": secrets.file, "plan.md": planOf([{ text: `It once was ${secrets.here}.` }]) });
    writeFileSync(join(fleet.cloneOf("w1"), ".env"), "the worker's own");
    fleet.env = { MODEL_API_KEY: secrets.there, TEMPORAL_API_KEY: "temporal-key-1", TEMPORAL_TLS: "false" };
    await fleet.serve("w1");
    project.env.DEPLOY_TOKEN = secrets.here;
    const agent = `if [ $PAWL_ACTION = start ]; then echo '{"question": "Password?", "secret": true}' > $PAWL_REPORT_FILE; exit; fi
      echo "$PAWL_ANSWER/$MODEL_API_KEY/$DEPLOY_TOKEN/$TEMPORAL_API_KEY" | tee $OUT/given; cat .env >> $OUT/given
      grep -c "once was" plan.md >> $OUT/given; await go; ${WRITE}`;
    expect((await fleet.run(agent, "--copy", ".env")).code).toBe(3);
    const [{ id }] = await openGates(project);
    const options = { cwd: project.root, env: project.env, input: secrets.answer };
    expect(spawnSync(process.execPath, [PAWL, "gate", "answer", id, "--secret"], options).status).toBe(0);

    const second = fleet.startRun(agent, "--copy", ".env");
    await until(() => project.lines("given").length > 0);
    // So that a heartbeat has carried the output too.
    const logs = project.start(["logs", "1", "--follow"]);
    await until(() => logs.output.stdout.includes("[masked PAWL_ANSWER]"));
    project.release("go");
    expect((await second.ended).code).toBe(0);
    expect(project.lines("given")).toEqual([`${secrets.answer}/${secrets.there}//`, "the worker's own1"]);
    const payloads = (await fleet.activities("attempt", 2)).flatMap(({ texts }) => texts).join("\n");
    const decoded = [...payloads.matchAll(/[\w+/]{16,}/g)].map(([word]) => Buffer.from(word, "base64"));
    const objects = project.git("-C", fleet.origin, "cat-file", "--batch-all-objects", "--batch");
    const seen = [payloads, ...decoded, objects].join("\n");
    expect(seen).toContain("[masked PAWL_ANSWER]");
    for (const secret of Object.values(secrets)) expect(seen).not.toContain(secret);
    expect(project.sh(`grep -rl ${secrets.answer} . "$PAWL_HOME" ../w1 ../w1-home || true`)).toBe("");
  });

  test("the coordinator needs no agent, and a worker that lacks one opens a gate", async ({ project }) => {
    const fleet = new Fleet(project.init({ "plan.md": planOf(1) }));
    const run = (...flags: string[]) =>
      project.pawl("run", "plan.md", "--unconfined", ...fleet.flags, ...flags);
    expect(await run()).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("there is no worker to ask"),
    });
    fleet.env = { PATH: `${join(project.root, "workers-bin")}:${project.env.PATH}` };
    await fleet.serve("w1");
    expect((await run()).stderr).toContain("none that every worker has installed");
    const gated = await run("--agent", "claude");
    expect(gated).toMatchObject({
      code: 3,
      stderr: expect.stringMatching(/w1 could not.*claude is not installed/),
    });

    project.write({ "workers-bin/claude": `#!/bin/sh\ncat >/dev/null; ${WRITE}; ${claudeResult(0.5)}\n` });
    await answerGate(project, "retry");
    expect(readRun(await run("--json")).tasks[1]).toMatchObject({
      state: "landed",
      attempts: 1,
      costUsd: 0.5,
    });
  });

  test("two workers cannot share a name", async ({ project }) => {
    const fleet = new Fleet(project.init());
    await fleet.serve("w1");
    expect(await fleet.launch("w1").ended).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("in this clone"),
    });
    const elsewhere = await fleet.launch("w2", "--name", "w1").ended;
    expect(elsewhere).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(`serving on ${fleet.taskQueue}`),
    });
  });
});
