import { expect } from "vitest";
import { openJournal } from "../../../src/app/session.ts";
import { sinkSchema } from "../../../src/config/sink-schema.ts";
import { queueNotices } from "../../../src/outbox/queue-notices.ts";
import { requirement, specOf } from "../../projects/specs.ts";
import { planOf, test } from "../../support/project.ts";
import { CHAT, rigOf, statuses } from "./rig.ts";

const QUIET = CHAT.replace(" }", ', quietHours: "22:00-07:00 UTC" }');

test("enforced, a duty that nothing would perform blocks the start", async ({ project }) => {
  const rig = rigOf(project, "Report every 3 hours.");
  await rig.graduate();
  project.write({ ".pawl/config.yaml": QUIET });
  const blocked = await rig.open();
  expect(blocked).toMatchObject({ mode: "enforced", state: "start_blocked", admission: { passed: false } });
  expect(statuses(blocked)).toEqual(["open-unexecuted", "open-unexecuted", "open-unexecuted", "pending"]);

  project.write({ ".pawl/config.yaml": CHAT });
  await rig.call("window.transition", { to: "pre_start_gate" });
  const stale = { to: "active_start", admissionDigest: blocked.admission.digest };
  await expect(rig.call("window.transition", stale)).rejects.toThrow("no longer matches");
  expect((await rig.call("window.transition", { to: "active_start" })).state).toBe("active_start");
  const audit = await rig.call("window.enforcement.audit");
  expect(JSON.stringify(audit)).toMatch(/true-block/);
  expect(JSON.stringify(audit)).not.toMatch(/false-(pass|block)/);
});

test("a notice waits for the end of its sink's quiet hours", async ({ project }) => {
  const rig = rigOf(project, "Report every 3 hours.", { ".pawl/config.yaml": QUIET });
  expect(await rig.open()).toMatchObject({
    mode: "dry-run",
    state: "active_start",
    admission: { passed: false },
  });
  await rig.after("3h");
  expect(project.lines("chat").join()).not.toContain("Report on window");
  expect((await rig.after("8h")).instances[0]).toMatchObject({
    status: "expired",
    evidence: [{ late: true }],
  });
});

test.for(["22:00", "25:00-07:00", "07:00-07:00", "22:00-07:00 Mars/Olympus"])(
  "%s is refused as quiet hours",
  (quietHours) => {
    expect(sinkSchema.safeParse({ type: "command", command: "true", quietHours }).error?.message).toContain(
      "not a span of hours",
    );
  },
);

test.for([
  ["dry-run", false],
  ["enforced", true],
])(
  "in %s mode, whether unresolved duties stop the three actions is %s",
  async ([mode, blocks], { project }) => {
    const charter = `The agent must recite \`README.md\` at start.
The agent must update \`README.md\` within 1 hour. <!-- pawl: on-failure=block-send -->`;
    const rig = rigOf(project, charter, { "plan.md": planOf(1) });
    if (mode === "enforced") await rig.graduate();
    project.write({ ".pawl/config.yaml": CHAT });
    await rig.open();
    const ask = (action: string) => rig.call("window.guard", { action });
    expect([await ask("new-scope"), await ask("send")]).toMatchObject([
      { objections: [] },
      { objections: [] },
    ]);
    await rig.after("2h");
    for (const action of ["new-scope", "send", "completion"])
      expect(await ask(action)).toMatchObject({
        mode,
        blocks,
        objections: expect.arrayContaining([expect.anything()]),
      });

    const journal = openJournal(rig.places.journal);
    const notices = (["status", "failure"] as const).map((kind) => ({
      key: kind,
      scope: `run:${kind}`,
      kind,
      text: `a ${kind}`,
    }));
    queueNotices(journal, { destinations: [{ channel: "chat" }] }, notices);
    journal.close();
    await rig.call("outbox.drain", { wait: "1ms" });
    expect(project.lines("chat").join().includes("a status")).toBe(!blocks);
    expect(project.lines("chat").join()).toContain("a failure");
    if (blocks)
      await expect(rig.call("run", { plan: "plan.md", agentCommand: "true" })).rejects.toThrow("must recite");
  },
);

test("enforced, no project is accepted while a duty is unproved", async ({ project }) => {
  const spec = specOf({ requirements: [requirement("R1", ["A"], "test -f A.txt")] });
  const rig = rigOf(project, "I approve before close.", { ".pawl/projects/shop.yaml": spec });
  await rig.graduate();
  await rig.open();
  const run = () => rig.call("project.run", { agentCommand: "touch A.txt" });
  await expect(run()).rejects.toThrow("I approve before close");
  await rig.answer(await rig.after("12h"));
  expect(await run()).toMatchObject({ status: "complete" });
});
