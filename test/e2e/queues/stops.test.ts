import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { PAWL, test, until } from "../../support/project.ts";
import { configOf, documentOf, queue, refusal, say, sourceFlags } from "./support.ts";

test.concurrent("a crashing agent blocks its task until it is requeued; Ctrl-C puts it back in line", async ({
  project,
}) => {
  project.init(
    configOf("[ -e $OUT/mended ] || exit 1; [ $PAWL_ACTION = resume ] && exit; touch work; sleep 600"),
  );
  await queue(project, "add", "--message", "Write it");
  expect(await queue(project, "run")).toMatchObject({ code: 1, outcome: "runtime_blocked" });
  const crashes = project.lines("calls").length;

  project.release("mended");
  await queue(project, "requeue", "--task-id", "q1");
  const tick = project.start(["queue", "run", "--json"]);
  await until(() => project.sleepers().length === 1);
  expect(documentOf(await tick.kill("SIGINT"))).toMatchObject({ code: 1, outcome: "runtime_interrupted" });

  expect(await queue(project, "run")).toMatchObject({ code: 0, outcome: "ready_to_apply" });
  expect(project.lines("calls").slice(crashes)).toEqual(["q1 start", "q1 resume"]);
});

test.concurrent("work that waits for approval is replaced only on request", async ({ project }) => {
  project.init(configOf("echo $PAWL_ATTEMPT > work", { queues: { default: { approval: true } } }));
  await say(project, "1", "use the loop: write A").result();
  expect((await say(project, "3", "use the loop: write B").result()).task.supersedes).toEqual([]);
  expect(
    (await say(project, "4", "use the loop: write C", "--supersede-active").result()).task.supersedes,
  ).toEqual(expect.arrayContaining(["q1", "q2"]));
});

test.concurrent("secrets reach the agent, and are in neither the commands nor the answer that Pawl stores", async ({
  project,
}) => {
  project.init(configOf("false"));
  project.env.MY_TOKEN = "s3cr3tvalue99";
  const refused = await Promise.all([
    queue(project, "run", "--agent-command", "KEY=s3cr3tvalue99 true"),
    queue(project, "add", "--message", "Write it", "--check", "test s3cr3tvalue99"),
  ]);
  expect(refused).toMatchObject(["$MY_TOKEN", "$MY_TOKEN"].map(refusal));

  const ask = `echo '{"question": "The token?", "secret": true}' > $PAWL_REPORT_FILE`;
  const agent = `if [ -z "$PAWL_ANSWER" ]; then ${ask}; else echo $MY_TOKEN $PAWL_ANSWER | tee $OUT/got; touch work; fi`;
  const flags = ["--agent-command", agent, "--check", 'test "$MY_TOKEN"'];
  await say(project, "1", "走 loop，只入队：write it", ...flags).result();
  const { gate, next } = (await queue(project, "run")).task.judgement;
  expect(next).toBe(`pawl gate answer ${gate} --secret (or skip)`);

  project.sh(
    `echo s3cr3t-answer | "${process.execPath}" "${PAWL}" queue human-input-resolve --gate-id ${gate} --secret`,
  );
  expect((await queue(project, "run")).outcome).toBe("ready_to_apply");
  expect(project.lines("got")).toEqual(["s3cr3tvalue99 s3cr3t-answer"]);
  expect(project.sh("grep -rl s3cr3t .git $PAWL_HOME || true")).toBe("");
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
