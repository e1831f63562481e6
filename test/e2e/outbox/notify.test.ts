import { expect } from "vitest";
import { serviceOf } from "../../outbox/rig.ts";
import { PAWL, planOf, test, until, WRITE } from "../../support/project.ts";
import { sourceFlags } from "../queues/support.ts";

const configOf = (config) => ({ ".pawl/config.yaml": JSON.stringify(config) });

test("a run tells of its gate while it is live, and of its failure and ending, in order", async ({
  project,
}) => {
  const slack = await serviceOf("slack");
  Object.assign(project.env, slack.env);
  project.init({ "plan.md": planOf(2), ...configOf({ sinks: { team: slack.sink } }) });
  for (const [sink, cause] of [
    ["tema", "No sink"],
    ["team", "no target"],
  ]) {
    const refused = await project.run(WRITE, "--notify", sink);
    expect([refused.code, refused.stderr, project.lines("calls")]).toEqual([
      2,
      expect.stringContaining(cause),
      [],
    ]);
  }

  const agent = `case $PAWL_TASK_ID:$PAWL_ACTION in
    1:*) echo "Should <!channel> use $MOCK_TOKEN?";;
    2:start) await go; echo x > other.txt;;
    *) "${process.execPath}" "${PAWL}" outbox drain --root "${project.root}" 2> $OUT/inside; ${WRITE};; esac`;
  const running = project.startRun(agent, "--notify", "team:C1", "--notify-command", 'cat >> "$OUT/heard"');
  await until(() => slack.texts().some((text) => text.includes("waits for you")));
  project.release("go");
  expect((await running.ended).code).toBe(3);

  const heard = project.lines("heard").map((line) => JSON.parse(line));
  expect(heard.map(({ kind }) => kind)).toEqual(["status", "progress", "gate", "failure", "ending"]);
  expect(slack.received).toMatchObject(
    heard.map(({ text }) => ({ text, target: "C1", isInterpreted: false })),
  );
  expect(heard[2].text).toContain("Should <!channel> use [masked MOCK_TOKEN]?");
  expect(project.lines("inside")[0]).toContain("Only the operator");
  expect([
    (await project.json("outbox", "list")).notices,
    (await project.pawl("journal", "verify")).code,
  ]).toEqual([[], 0]);
});

test("a service that hangs holds up no work; after kill -9 in a send, a drain sends the rest", async ({
  project,
}) => {
  const hook = await serviceOf("webhook");
  Object.assign(project.env, hook.env);
  const config = { sinks: { hook: { ...hook.sink, timeout: "10m" } }, notify: "hook" };
  project.init({ "plan.md": planOf(1), ...configOf(config) });
  hook.mishaps.push("swallow");
  const running = project.startRun(WRITE);
  await until(
    async () => hook.received.length > 0 && (await project.json("status")).runs[0].outcome === "success",
  );
  await running.kill();

  const { head } = await project.json("journal", "verify");
  const rehearsed = await project.json("outbox", "drain", "--dry-run", "--scope", "run");
  expect(rehearsed.notices.map(({ state }) => state)).toEqual(["sending", "pending", "pending"]);
  expect([hook.received.length, (await project.json("journal", "verify")).head]).toEqual([1, head]);

  hook.mishaps.push("refuse");
  expect(await project.pawl("outbox", "drain")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("Sent 2 of 3"),
  });
  expect((await project.pawl("outbox", "list")).stdout).toMatch(/failed.*HTTP 404/);
  expect((await project.pawl("outbox", "drain", "--retry")).code).toBe(0);
  const [first, , ending, repeat] = hook.received.map(({ body }) => body);
  expect([ending.kind, repeat]).toEqual(["ending", { ...first, mayRepeat: true }]);
});

test("a queue's questions and endings go through a command to the conversation, once", async ({
  project,
}) => {
  const command = `if [ $PAWL_ACTION = start ]; then echo "Which colour?"; else echo teal > colour; fi`;
  project.init(configOf({ agent: { command }, checks: "test -f colour" }));
  const source = ["channel", "chat", "target", "room", "account", "bot", "message-id", "7"];
  const flags = source.map((word, index) => (index % 2 === 0 ? `--source-${word}` : word));
  await project.pawl("queue", "add", "--message", "Paint it; $(touch made)", ...flags);
  expect((await project.pawl("queue", "run")).code).toBe(3);

  const reply = [
    "--notify-command",
    'echo "$PAWL_NOTICE_KIND $PAWL_NOTICE_TARGET $PAWL_NOTICE_MESSAGE_ID" >> "$OUT/sent"',
  ];
  const unrouted = await project.pawl("queue", "human-input-notify");
  expect(unrouted).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('No sink is for the channel "chat"'),
  });
  const [asking] = (await project.json("queue", "human-input-notify", "--dry-run", ...reply)).notices;
  await project.pawl("queue", "human-input-notify", "--queue", "other", ...reply);
  expect(project.lines("sent")).toEqual([]);
  await project.pawl("queue", "human-input-notify", "--queue", "default", ...reply);

  await project.pawl("gate", "answer", asking.gate, "Teal");
  expect((await project.pawl("queue", "run")).code).toBe(0);
  for (const _ of [1, 2]) expect((await project.pawl("queue", "terminal-notify", ...reply)).code).toBe(0);
  expect([project.lines("sent"), project.has("made")]).toEqual([["gate room 7", "ending room 7"], false]);
});

test("each notice goes to the sinks of its own task's queue and file", async ({ project }) => {
  const sinksOf = (name) => ({
    chat: { type: "command", command: `echo $PAWL_NOTICE_KIND >> "$OUT/${name}"` },
  });
  const queues = { default: { sinks: sinksOf("queue"), approval: true } };
  project.init(configOf({ agent: { command: "echo x > x" }, checks: "test -f x", queues }));
  const file = JSON.stringify({ sinks: sinksOf("file") });
  project.write({ "lost.yaml": file, "kept.yaml": file });
  const add = (id, ...flags) =>
    project.pawl("queue", "add", "--message", "Do it", ...sourceFlags(id), ...flags);
  await add("1", "--config", "lost.yaml");
  await add("2");
  project.sh("rm lost.yaml");

  const drained = await project.pawl("outbox", "drain");
  expect(drained).toMatchObject({ code: 1, stdout: expect.stringContaining("lost.yaml") });
  await add("3", "--config", "kept.yaml", "--priority", "1");
  expect((await project.pawl("queue", "run")).code).toBe(3);
  expect([project.lines("queue"), project.lines("file")]).toEqual([
    ["status"],
    expect.arrayContaining(["gate"]),
  ]);
});
