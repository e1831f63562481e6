import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { startService } from "../../support/mock-services.ts";
import { test, until } from "../../support/project.ts";
import { configOf, promptOf, queue, readJson, refusal, say, sourceFlags } from "./support.ts";

test.concurrent("a message goes through an amendment, kill -9, a failed check, a revision and approval to a patch", async ({
  project,
  onTestFinished,
}) => {
  const telegram = await startService("telegram");
  onTestFinished(telegram.close);
  const agent = `case $PAWL_TASK_ID:$PAWL_ATTEMPT in
    q1:1) echo hello > greeting; touch $OUT/first; await never;;
    q1:*) touch $OUT/second; await go; echo bonjour >> greeting; touch broken;;
    *) rm broken;; esac`;
  const sinks = { chat: telegram.sink };
  project.init(configOf(agent, { sinks, queues: { default: { approval: true } } }));
  Object.assign(project.env, telegram.env);
  const base = project.head();

  const request = "走 loop：write a `greeting`  file\n";
  const worker = say(project, "1", request);
  await until(() => project.lines("first").length > 0);
  const amendment = "继续当前 loop，补充要求：also in French";
  const amended = await say(project, "2", amendment, "--source-target=-200").result();
  expect(amended).toMatchObject({
    code: 0,
    action: "amended",
    task: { id: "q1", message: request, contractVersion: 2 },
  });

  await until(() => project.lines("second").length > 0);
  await worker.kill();
  expect((await queue(project, "status")).worker).toBe("dead");
  project.release("go");
  const failed = await queue(project, "run", "--notify");
  expect(failed).toMatchObject({
    code: 1,
    outcome: "needs_revision",
    task: { judgement: { contractVersion: 2, unmet: ["test ! -e broken"] } },
  });
  expect([project.lines("calls"), promptOf(project, "q1")]).toEqual([
    ["q1 start", "q1 revise"],
    expect.stringContaining("also in French"),
  ]);
  const versions = ["versions/1/dev_plan.json", "dev_plan.json"].map((name) =>
    readJson(failed.task.evidence, name),
  );
  expect(versions.map(({ goal }) => goal.includes("French"))).toEqual([false, true]);

  await queue(project, "revision-next", "--task-id", "q1", "--diagnosis", "A stray file was left.");
  const lax = join(project.out, "lax.yaml");
  writeFileSync(lax, "approval: false");
  expect(await queue(project, "run", "--config", lax)).toMatchObject({
    code: 3,
    outcome: "ready_for_human_review",
  });
  expect(promptOf(project, "q2")).toMatch(/also in French[\s\S]*A stray file was left/);
  const approved = await queue(project, "human-decision", "--task-id", "q2", "--decision", "approve");
  expect(approved.task.judgement).toMatchObject({ outcome: "ready_to_apply", contractVersion: 2, unmet: [] });
  expect([project.has("greeting"), project.head()]).toEqual([false, base]);

  expect((await project.pawl("code", "task-autoflow", "--task-id", "q2", "--until", "closeout")).code).toBe(
    0,
  );
  expect((await project.pawl("code", "patch-apply", "--task-id", "q2", "--confirm-apply")).code).toBe(0);
  expect([project.read("greeting"), project.has("broken"), project.head()]).toEqual([
    "hello\nbonjour\n",
    false,
    base,
  ]);

  // The kill may have fallen between a send and its receipt, so a notice may have come twice.
  const heardIn = (chat) =>
    telegram.received.flatMap(({ target, text }) => (target === chat ? text : [])).join("\n");
  expect(heardIn("-100")).toMatch(
    /q1.*queued.*q1.*started.*q1.*amended.*q1.*needs_revision.*q2.*revision 1.*q2.*approval.*q2.*ready_to_apply/s,
  );
  expect(heardIn("-200")).toMatch(/q1.*amended.*q1.*needs_revision.*q2.*approval.*q2.*ready_to_apply/s);
  expect(new Set(telegram.received.map(({ target }) => target))).toEqual(new Set(["-100", "-200"]));
  expect((await project.pawl("gc", "--all")).code).toBe(0);
  expect((await project.json("verify")).ok).toBe(true);

  const rejected = await queue(project, "human-decision", "--task-id", "q2", "--decision", "reject");
  expect(rejected.task.judgement.summary).toContain("patch is still in the checkout");
});

test.concurrent("a new request replaces the active task, with its worker alive or dead; enqueue-only does not", async ({
  project,
}) => {
  project.init(
    configOf("echo $PAWL_TASK_ID > work; touch $OUT/$PAWL_TASK_ID; [ $PAWL_TASK_ID = q4 ] || await never"),
  );
  const first = say(project, "1", "use the loop: write A");
  await until(() => project.lines("q1").length > 0);
  const backlog = await say(project, "2", "走 loop，只入队：write B", "--supersede-active").result();
  expect(backlog).toMatchObject({ action: "enqueued", task: { state: "queued", supersedes: [] } });
  expect(await queue(project, "run")).toMatchObject({ code: 1, outcome: "busy" });
  expect(await queue(project, "park", "--task-id", "q1")).toMatchObject(refusal("is active"));

  expect(await say(project, "3", "use the loop: write C", "--agent", "nobody").result()).toMatchObject(
    refusal("nobody"),
  );
  expect((await queue(project, "status")).counts).toMatchObject({ active: 1, queued: 1 });

  const second = say(project, "3", "use the loop: write C");
  expect((await first.result()).task.judgement.outcome).toBe("superseded");
  await until(() => project.lines("q3").length > 0);
  await second.kill();
  const third = await say(project, "4", "use the loop: write D").result();
  expect(third).toMatchObject({
    code: 0,
    task: { supersedes: ["q3"], judgement: { outcome: "ready_to_apply" } },
  });

  const { tasks } = await queue(project, "lineage", "--task-id", "q1");
  expect(tasks.map(({ judgement }) => project.git("show", `${judgement.commit}:work`))).toEqual([
    "q1",
    "q3",
    "q4",
  ]);
  expect(readJson(tasks[1].evidence, "supersede.json").supersededBy).toBe("q4");
  expect(await say(project, "4", "use the loop: write D").result()).toMatchObject({
    action: "repeated",
    task: { id: "q4" },
  });
  expect(project.lines("calls")).toEqual(["q1 start", "q3 start", "q4 start"]);
});

test.concurrent("routing starts nothing that is not invoked, confirmed and answerable", async ({
  project,
}) => {
  const outside = project.start(["queue", "route", "--message", "走 loop：fix it", "--json"], {
    cwd: project.out,
  });
  expect(JSON.parse((await outside.ended).stdout).intent).toBe("execute");

  project.init(configOf("true", { sinks: { chat: { type: "command", command: "true" } } }));
  const order = ["route", "--route", "--message", "use the loop: fix it"];
  const results = await Promise.all([
    queue(project, ...order, ...sourceFlags("1")),
    queue(project, ...order, "--confirm-execute", ...sourceFlags("1").slice(1)),
    queue(project, ...order, "--confirm-execute", ...sourceFlags("1", "pager")),
    queue(project, ...order, "--supersede-active", "--amend-active"),
    say(project, "2", "继续当前 loop，补充要求：more").result(),
    say(project, "3", "use the loop: build a complete billing system").result(),
    say(project, "4", "Why did enqueue fail?").result(),
  ]);
  expect(results).toMatchObject([
    ...[
      "--confirm-execute",
      "--source-channel",
      "No sink",
      "contradict",
      "no active task",
      "whole project",
    ].map(refusal),
    { code: 0 },
  ]);
  const asked = await say(project, "5", "What is the loop status?").result();
  expect([asked.action, asked.status.tasks, project.lines("calls")]).toEqual(["reported", [], []]);
});
