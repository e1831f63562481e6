import { utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../../support/project.ts";
import { CHAT, EVENING, rigOf } from "./rig.ts";

const CHARTER = `The agent should update \`NOTES.md\` within 2 hours. <!-- pawl: id=notes -->
The operator should approve at the midpoint. <!-- pawl: id=mid -->
Report every 12 hours. <!-- pawl: id=report -->`;

async function openMissed(project) {
  const rig = rigOf(project, CHARTER.replace(/^The operator.*\n/m, ""), { "NOTES.md": "" });
  await rig.open();
  await rig.after("3h");
  const draw = async (terms = {}) =>
    (await rig.call("window.waiver", { instances: ["notes"], reason: "No news.", ...terms })).request;
  return { ...rig, draw, approve: ({ digest }) => rig.call("window.waiver", { digest }) };
}

test("a waiver does nothing until its digest is approved, is used once, and never gives a clean close", async ({
  project,
}) => {
  const rig = await openMissed(project);
  const waiver = await rig.draw();
  expect((await rig.after("9h")).state).toBe("close_blocked");
  await expect(rig.approve({ digest: "0".repeat(64) })).rejects.toThrow("no waiver with that digest");
  await expect(rig.call("window.rollback", { digest: waiver.digest })).rejects.toThrow("no rollback");
  await expect(rig.draw({ digest: waiver.digest })).rejects.toThrow("drawn up first");
  expect(await rig.approve(waiver)).toMatchObject({
    state: "closed_with_operator_waiver",
    summary: "1 of 2 duty instances proved, 1 waived.",
  });
  await expect(rig.approve(waiver)).rejects.toThrow("has been used");

  await rig.open();
  await expect(rig.approve(waiver)).rejects.toThrow("no waiver with that digest");
});

test("no waiver is drawn up for a core duty, a wildcard or two phases", async ({ project }) => {
  const rig = rigOf(project, CHARTER, { "NOTES.md": "" });
  const report = (await rig.open()).instances.at(-1).id;
  const draw = (...instances: string[]) => rig.call("window.waiver", { instances, reason: "Because." });
  await expect(draw(report)).rejects.toThrow("core duty");
  await expect(draw("*")).rejects.toThrow("no wildcards");
  await expect(draw("notes", "mid")).rejects.toThrow("belongs to the phase mid");
  await expect(draw()).rejects.toThrow("names no duty");
});

test("a waiver for debt never lets the window close", async ({ project }) => {
  const rig = await openMissed(project);
  expect((await rig.approve(await rig.draw({ permit: "debt" }))).instances[0].status).toBe("waived-for-debt");
  expect((await rig.after("9h")).state).toBe("close_blocked");
  expect((await rig.after("13h")).state).toBe("closed_failed");
});

test("a waiver that is altered, approved before it was made, or by another credential, is refused", async ({
  project,
}) => {
  const rig = await openMissed(project);
  const altered = await rig.draw();
  rig.sql("UPDATE windows SET record = json_set(record, '$.requests[0].payload.reason', 'Other.')");
  await expect(rig.approve(altered)).rejects.toThrow("was altered");

  const early = await rig.draw();
  rig.sql(
    `UPDATE windows SET record = json_set(record, '$.requests[1].payload.createdAt', ${Date.now() + 1000})`,
  );
  await expect(rig.approve(early)).rejects.toThrow("not later than its creation");

  const foreign = await rig.draw();
  writeFileSync(join(rig.places.operator, "credential"), "another");
  await expect(rig.approve(foreign)).rejects.toThrow("another operator's credential");
});

test("a waiver must be unexpired when it is approved, and still at close", async ({ project }) => {
  const rig = await openMissed(project);
  const forgotten = await rig.draw({ expiresIn: "1h" });
  await rig.approve(await rig.draw({ expiresIn: "3h" }));
  expect((await rig.after("2h")).instances[0].status).toBe("waived-for-phase-transition");
  await expect(rig.approve(forgotten)).rejects.toThrow("has expired");
  expect((await rig.after("7h")).state).toBe("close_blocked");
});

test("a rollback keeps the ledger, and enabling again needs a repair and a green dry run", async ({
  project,
}) => {
  const rig = rigOf(project, "Report every 3 hours.", { ".pawl/config.yaml": CHAT });
  await rig.open();
  await rig.after("3h");
  const reenable = () => rig.call("window.reenable", { repair: "repair.md", drive: false });
  await expect(reenable()).rejects.toThrow("not rolled back");
  const drawn = await rig.call("window.rollback", { reason: "The chat is down." });
  expect(drawn.state).toBe("active_start");
  expect(await rig.answer(drawn)).toMatchObject({
    state: "rolled_back",
    proved: 1,
    requests: [{ state: "used" }],
  });
  expect(await rig.after("4h")).toMatchObject({ state: "rolled_back", proved: 1 });
  await expect(rig.open()).rejects.toThrow("was rolled back");

  await expect(reenable()).rejects.toThrow("missing, empty");
  project.write({
    "repair.md": "A new chat server.\n",
    ".pawl/config.yaml": CHAT.replace(" }", ", muted: true }"),
  });
  const touch = (time: number) => utimesSync(join(project.root, "repair.md"), time / 1000, time / 1000);
  touch(EVENING);
  await expect(reenable()).rejects.toThrow("older than the rollback");
  touch(Date.now());
  await expect(reenable()).rejects.toThrow("is muted");
  project.write({ ".pawl/config.yaml": CHAT });
  const view = await reenable();
  expect(view.state).toBe("active_mid_satisfied");
  // What passed meanwhile stays missed.
  expect(view.instances[1].status).toBe("expired");
});
