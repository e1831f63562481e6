import { execFileSync } from "node:child_process";
import { expect } from "vitest";
import { PAWL, test, until } from "../../support/project.ts";
import { configOf, documentOf, promptOf, queue, say } from "./support.ts";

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
  const amended = await say(project, "2", "use the loop: in capitals", "--amend-active").result();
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
  const { gate } = (await queue(project, "run")).task.judgement;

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
