import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { PAWL, test, until } from "../../support/project.ts";
import { configOf, documentOf, promptOf, queue, refusal, say, sourceFlags } from "./support.ts";

test.concurrent("an agent that keeps crashing blocks its task, which can be requeued", async ({
  project,
}) => {
  project.init(configOf("[ -e $OUT/mended ] && touch work"));
  await queue(project, "add", "--message", "Write it");
  expect(await queue(project, "run")).toMatchObject({ code: 1, outcome: "runtime_blocked" });

  project.release("mended");
  await queue(project, "requeue", "--task-id", "q1");
  expect(await queue(project, "run")).toMatchObject({ code: 0, outcome: "ready_to_apply" });
});

test.concurrent("Ctrl-C puts the task back in line, and the next tick resumes its work", async ({
  project,
}) => {
  project.init(configOf("[ $PAWL_ACTION = resume ] && exit; touch work; sleep 600"));
  await queue(project, "add", "--message", "Write it");
  const tick = project.start(["queue", "run", "--json"]);
  await until(() => project.sleepers().length === 1);
  expect(documentOf(await tick.kill("SIGINT"))).toMatchObject({ code: 1, outcome: "runtime_interrupted" });

  expect(await queue(project, "run")).toMatchObject({ code: 0, outcome: "ready_to_apply" });
  expect(project.lines("calls")).toEqual(["q1 start", "q1 resume"]);
});

test.concurrent("work that waits for approval can be amended, and is replaced only on request", async ({
  project,
}) => {
  project.init(configOf("echo $PAWL_ATTEMPT > work", { queues: { default: { approval: true } } }));
  await say(project, "1", "use the loop: write A").result();
  const amended = await say(project, "2", "in capitals", "--amend-active").result();
  expect(amended).toMatchObject({ action: "amended", task: { id: "q1", contractVersion: 2 } });
  expect(promptOf(project, "q1")).toContain("in capitals");

  expect((await say(project, "3", "use the loop: write B").result()).task.supersedes).toEqual([]);
  expect(
    (await say(project, "4", "use the loop: write C", "--supersede-active").result()).task.supersedes,
  ).toContain("q2");
});

test.concurrent("a secret answer reaches the agent, and nothing that Pawl stores", async ({ project }) => {
  const ask = `echo '{"question": "The token?", "secret": true}' > $PAWL_REPORT_FILE`;
  project.init(
    configOf(
      `if [ -z "$PAWL_ANSWER" ]; then ${ask}; else echo "$PAWL_ANSWER" | tee $OUT/got; touch work; fi`,
    ),
  );
  await queue(project, "add", "--message", "Write it");
  const { gate, next } = (await queue(project, "run")).task.judgement;
  expect(next).toBe(`pawl gate answer ${gate} --secret (or skip)`);

  const args = [PAWL, "queue", "human-input-resolve", "--gate-id", gate, "--secret"];
  execFileSync(process.execPath, args, {
    cwd: project.root,
    env: project.env,
    input: "s3cr3t-value\n",
    stdio: "pipe",
  });
  await queue(project, "run");
  expect([project.lines("got"), project.sh("grep -rl s3cr3t .git $PAWL_HOME || true")]).toEqual([
    ["s3cr3t-value"],
    "",
  ]);
});

test.concurrent("a task that cannot start is set aside, and its origin told; a bad flag changes nothing", async ({
  project,
}) => {
  project.init({ ...configOf("touch work", { checks: undefined }), "gone.yaml": "land: false" });
  await queue(project, "add", "--message", "Unchecked", ...sourceFlags("1"));
  await queue(project, "add", "--message", "Unsettled", "--check", "true", "--config", "gone.yaml");
  await queue(project, "add", "--message", "Sound", "--check", "true");
  rmSync(join(project.root, "gone.yaml"));
  expect(await queue(project, "drain", "--agent", "nobody")).toMatchObject(refusal("nobody"));
  expect(await project.pawl("verify")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/q1 cannot start.*no check.*q2 cannot start.*gone.yaml/s),
  });

  const { code, ticks } = await queue(project, "drain");
  expect([code, ...ticks.map(({ outcome }) => outcome)]).toEqual([3, "blocked", "blocked", "ready_to_apply"]);
  await queue(project, "terminal-notify", "--notify-command", `cat >> "${project.out}/heard"`);
  expect(project.lines("heard").join()).toMatch(/q1.*cannot start.*--no-checks.*requeue/s);
  await queue(project, "requeue", "--task-id", "q1");
  expect((await queue(project, "run", "--no-checks")).outcome).toBe("ready_to_apply");
});

test.concurrent("a task keeps the commands that it was enqueued with, so none may hold a secret", async ({
  project,
}) => {
  project.init(configOf("false"));
  project.env.MY_TOKEN = "s3cr3tvalue99";
  const refused = await Promise.all([
    queue(project, "run", "--agent-command", "KEY=s3cr3tvalue99 true"),
    queue(project, "add", "--message", "Write it", "--check", "test s3cr3tvalue99"),
  ]);
  expect(refused).toMatchObject(["$MY_TOKEN", "$MY_TOKEN"].map(refusal));

  const flags = ["--agent-command", "echo $MY_TOKEN > $OUT/got; touch work", "--check", 'test "$MY_TOKEN"'];
  await say(project, "1", "走 loop，只入队：write it", ...flags).result();
  expect([(await queue(project, "run")).outcome, project.lines("got")]).toEqual([
    "ready_to_apply",
    ["s3cr3tvalue99"],
  ]);
});

test.concurrent("a repeated message adds nothing, and takes over only from a dead worker", async ({
  project,
}) => {
  project.init(configOf("touch work $OUT/begun; await go"));
  const send = () => say(project, "1", "use the loop: write it");
  const worker = send();
  await until(() => project.lines("begun").length > 0);
  expect(await send().result()).toMatchObject({ code: 0, action: "repeated", task: { state: "active" } });

  await worker.kill();
  project.release("go");
  expect(await send().result()).toMatchObject({
    code: 0,
    action: "repeated",
    task: { id: "q1", state: "done" },
  });
  expect(project.lines("calls")).toEqual(["q1 start"]);
});

test.concurrent("doctor and verify name a cause once, however many queues it stops", async ({ project }) => {
  project.init({ ".pawl/config.yaml": "queues: { app: {}, docs: {}, own: { agent: nobody } }" });
  const problemsOf = async (command) =>
    (await project.json(command)).findings.flatMap(({ status, topic, message }) =>
      status === "problem" && topic !== "disk" ? `${topic}: ${message}` : [],
    );
  const own = expect.stringMatching(/^queues: own: .*nobody/);
  expect(await problemsOf("doctor")).toEqual(["agents: No coding agent is installed.", own]);
  expect(await problemsOf("verify")).toEqual(["queues: app, docs: No coding agent is installed.", own]);
});
