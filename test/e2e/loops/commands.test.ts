import { once } from "node:events";
import { readdirSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join, resolve } from "node:path";
import { expect } from "vitest";
import { test, until } from "../../support/project.ts";
import { addLoop, report } from "./support.ts";

test.concurrent("a plain command needs no config, pings its monitor, and is stale with no scheduler", async ({
  project,
}) => {
  const pings: unknown[] = [];
  const monitor = createServer(({ url }, response) => response.end(String(pings.push(url))));
  await once(monitor.listen(0, "127.0.0.1"), "listening");
  project.init().env.PING = `http://127.0.0.1:${(monitor.address() as AddressInfo).port}/check?create=1`;
  await addLoop(project, "nightly", ["--every", "100ms", "--command", 'test -e "$OUT/ok"', "--ping", "PING"]);
  const failed = await project.pawl("loop", "run", "nightly");
  expect(failed).toMatchObject({ code: 1, stdout: expect.stringMatching(/^recovery-required: .* filed #1/) });

  project.release("ok");
  expect(await project.json("loop", "run", "NIGHTLY")).toMatchObject({ outcome: "nothing-needed" });
  monitor.close();
  expect(pings).toEqual(["/start", "/fail", "/start", ""].map((signal) => `/check${signal}?create=1`));
  await until(async () => (await project.json("loop", "status")).loops[0].health === "stale");
  expect(await project.pawl("loop", "status")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(
      /^attention-needed.*nothing-needed, recovery-required.*Start `pawl serve`/s,
    ),
  });
  expect((await project.json("doctor")).findings).toContainEqual(
    expect.objectContaining({ topic: "loops", status: "problem" }),
  );

  expect((await project.json("gc")).transcripts).toBe(0);
  expect((await project.json("gc", "--all")).transcripts).toBe(1);
  expect(readdirSync(join(project.root, ".git/pawl/loops/nightly"))).toEqual(["2"]);
});

test.concurrent("a killed runner's tick gets its outcome, and its command does not live on", async ({
  project,
}) => {
  project.init();
  const run = await addLoop(project, "a", ["--command", '[ "$PAWL_TICK" != 1 ] || sleep 600']);
  const first = project.start(["loop", "run", "a"]);
  await until(() => project.sleepers().length > 0);
  expect((await run()).summary).toContain("another runner has tick 1");
  await first.kill();

  expect((await project.json("loop", "status")).loops).toMatchObject([
    { health: "failing", isRunning: false },
  ]);
  await run();
  expect((await project.json("loop", "history", "a")).ticks).toMatchObject([
    { outcome: "nothing-needed" },
    {
      outcome: "recovery-required",
      summary: expect.stringContaining("runner died before the tick finished; filed #1"),
    },
  ]);
  expect(project.sleepers()).toEqual([]);
});

test.concurrent("a command is ended at the runbook's time limit", async ({ project }) => {
  project.init();
  const run = await addLoop(project, "a", ["--command", "sleep 600", "--timeout", "100ms"]);
  expect([(await run()).summary, project.sleepers()]).toEqual([
    expect.stringContaining("out of time after 100ms"),
    [],
  ]);
});

test.concurrent("a change is a fault until its check passes, and a claim or a bad report is not believed", async ({
  project,
}) => {
  project.init();
  const script = `case $PAWL_TICK in
    1) ${report({ changed: "Wrote it" })};;
    3) echo > it;;
    4) ${report({ candidate: [] })};;
  esac`;
  const run = await addLoop(project, "a", ["--command", script, "--check", "test -e it"]);
  expect((await run()).summary).toContain("as the check `test -e it` did not pass (Wrote it); filed #1");
  expect((await run()).summary).toContain("still waiting on #1");
  const { outcome, evidence } = await run();
  expect([outcome, project.git("ls-tree", "--name-only", evidence[0].tree, "it")]).toEqual([
    "change-proved",
    "it",
  ]);
  expect(project.git("diff", "--cached")).toBe("");
  expect((await run()).summary).toContain("Its report cannot be read");
  expect((await run()).outcome).toBe("nothing-needed");
});

test.concurrent("an unchecked change, and the candidates beside a question, are not lost", async ({
  project,
}) => {
  project.init({ it: "old", ".gitignore": "ignored" }).write({ gone: "", kept: "" });
  project.git("init", "--quiet", "--template=", "nested");
  const asks = report({ question: "Which?", candidates: ["Fix it"] });
  const script = `case $PAWL_TICK in
    1) echo new > it; echo private > added; rm gone;;
    2) echo more >> added; echo > ignored;;
    3) ${asks};;
  esac`;
  const run = await addLoop(project, "a", ["--command", script]);
  expect([await run(), await run(), await run()]).toMatchObject([
    {
      outcome: "candidate-proposed",
      summary: expect.stringMatching(/^Changed it, gone, added in the checkout/),
    },
    { outcome: "nothing-needed" },
    { outcome: "approval-requested", refs: [{ kind: "gate" }, { id: "#1" }] },
  ]);
  expect(() => project.git("cat-file", "-e", project.git("hash-object", "added"))).toThrow();
});

test.concurrent("what is absent leads the summary, and once the journal is lost nothing runs", async ({
  project,
}) => {
  project.init();
  const spoil = "for file in .git/pawl/journal.db*; do printf %300000s x 1<> $file; done";
  const flags = [
    "--command",
    `echo ran >> "$OUT/runs"; ${spoil}`,
    "--probe",
    "no-such-probe",
    "--ping",
    "NO_SUCH_PING",
  ];
  const run = await addLoop(project, "a", flags);
  rmSync(join(project.root, ".pawl"), { recursive: true });
  expect(await run()).toMatchObject({
    tick: 1,
    summary: expect.stringMatching(
      /^Journal unwritable .*; Runbook missing — ran on defaults; Ping not sent .*; Probe unusable /,
    ),
  });

  expect(await run()).toMatchObject({
    outcome: "recovery-required",
    summary: expect.stringMatching(/^Journal unreadable/),
  });
  expect(project.lines("runs")).toHaveLength(1);
});

test.concurrent("only the operator retires a loop, and the operator's words stay", async ({ project }) => {
  project.init();
  const inside = `node ${resolve("dist/pawl.js")} loop teardown a; echo $? >> "$OUT/code"`;
  const run = await addLoop(project, "a", ["--command", inside], "retireAfter: 1ms # mine");
  expect([(await run()).outcome, project.lines("code")]).toEqual(["policy-obsolete", ["2"]]);

  expect(await project.json("loop", "cadence", "a", "--cron", "@weekly", "--zone", "UTC")).toMatchObject({
    matters: [],
  });
  expect(await project.json("loop", "teardown", "--all")).toEqual({ loops: ["a"] });
  expect(await run()).toMatchObject({ error: expect.stringContaining("was torn down") });
  expect(project.read(".pawl/runbooks/a.md")).toMatch(/^---\nretireAfter: 1ms # mine\n---\n\n## Intent/);
});

test.concurrent("the example proposes each TODO once", async ({ project }) => {
  project.init({ "a.sh": ["#", "TODO: Quote the path"].join(" ") });
  const run = await addLoop(project, "todos", [
    "--command",
    `node ${resolve("examples/loop/find-todos.mjs")}`,
  ]);
  expect((await run()).summary).toContain('Proposed #1 "Quote the path"');
  expect((await run()).summary).toBe("Scanned 2 files; nothing to propose (1 already open).");
});
