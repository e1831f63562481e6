import { rmSync } from "node:fs";
import { expect } from "vitest";
import { heartbeatFile } from "../../../src/app/windows/driver-state.ts";
import { writeRecord } from "../../../src/process/files.ts";
import { test } from "../../support/project.ts";
import { CHAT, rigOf, statuses } from "./rig.ts";

const refused = (message: string, kind = "refused") => ({ kind, message: expect.stringContaining(message) });

test("a window goes through every gate, and closes only on the operator's word", async ({ project }) => {
  const rig = rigOf(
    project,
    "I approve before start. I approve at the midpoint. Report every 6 hours. I approve before close.",
  );
  const atGate = await rig.open();
  expect(atGate).toMatchObject({ state: "pre_start_gate", startedAt: undefined });
  await expect(rig.call("window.transition", { to: "active_start" })).rejects.toMatchObject(
    refused("is pending"),
  );
  const started = await rig.answer(atGate);
  expect(started.state).toBe("active_start");
  expect(started.instances.map(({ executor }) => executor)).toEqual([
    ...["completed-one-shot", "future-phase", "pending-executable", "future-phase", "future-phase"],
  ]);
  for (const [to, why] of [
    ["closed_clean", "cannot go"],
    ["rolled_back", "cannot go"],
    ["active_mid_due", "not due"],
  ])
    await expect(rig.call("window.transition", { to })).rejects.toMatchObject(refused(why));
  expect(await rig.call("window.close")).toMatchObject({
    state: "active_start",
    next: expect.stringContaining("--early"),
  });

  const atMid = await rig.after("6h");
  expect(atMid.state).toBe("active_mid_due");
  expect((await rig.answer(atMid)).state).toBe("active_mid_satisfied");
  const atClose = await rig.after("6h");
  expect(atClose.state).toBe("close_due");
  await expect(rig.call("window.transition", { to: "delivered_pending_post_live" })).rejects.toMatchObject(
    refused("I approve before close"),
  );
  // The operator need not be awake at the hour.
  await rig.after("8h");
  expect(await rig.answer(atClose)).toMatchObject({
    state: "closed_clean",
    summary: "5 of 5 duty instances proved.",
  });
  expect(await rig.call("journal.verify")).toMatchObject({ problems: [] });
});

test("a late report is recorded as late, only the latest is made up for, and the window fails", async ({
  project,
}) => {
  const rig = rigOf(project, "Report every 3 hours.", { ".pawl/config.yaml": CHAT });
  await rig.open();
  const view = await rig.after("7h");
  expect(statuses(view)).toEqual(["expired", "expired", "pending", "pending"]);
  expect(view.instances.map(({ evidence }) => evidence.map(({ late }) => late))).toEqual([
    [],
    [true],
    [],
    [],
  ]);
  expect(view.instances[1].reason).toBe("Proved 1h late.");
  expect(project.lines("chat").join()).toContain("needs attention");
  expect((await rig.call("window.remediation.list")).episodes).toHaveLength(2);
  await rig.after("2h");
  expect(await rig.after("3h")).toMatchObject({ state: "closed_failed", proved: 2, total: 4 });
});

test("a window that nobody approves expires as a failure, and withdraws its gate", async ({ project }) => {
  const rig = rigOf(project, "I approve before close.");
  await rig.open();
  const { gates } = await rig.after("12h");
  const view = await rig.after("13h");
  expect(view).toMatchObject({
    state: "closed_failed",
    summary: expect.stringMatching(/^It expired. 0 of 1/),
    gates: [],
  });
  await expect(rig.answer({ gates })).rejects.toThrow("withdrawn");
});

test.for([
  ["before start", "1ms", "refused its start"],
  ["before close", "12h", "The operator rejected"],
])("a rejection %s fails the window, even in a dry run", async ([when, wait, why], { project }) => {
  const rig = rigOf(project, `I approve ${when}.`);
  await rig.open();
  const view = await rig.answer(await rig.after(wait), "reject");
  expect(view).toMatchObject({
    mode: "dry-run",
    state: "closed_failed",
    summary: expect.stringContaining(why),
  });
});

test("an approval is for the tree that was shown", async ({ project }) => {
  const rig = rigOf(project, "I approve before close.");
  await rig.open();
  const shown = await rig.after("12h");
  project.commit({ "late.txt": "x" });
  const asked = await rig.answer(shown);
  expect(asked).toMatchObject({ state: "close_due", proved: 0 });
  expect((await rig.answer(asked)).state).toBe("closed_clean");
});

test("a proof that has vanished is unknown, which is not success", async ({ project }) => {
  const readable = CHAT.replace(" }", ', readCommand: "cat ../out/$PAWL_NOTICE_ID || true" }').replace(
    "cat >> ../out/chat",
    'printf %s \\"$PAWL_NOTICE_TEXT\\" > ../out/$PAWL_NOTICE_ID',
  );
  const rig = rigOf(project, "Report every 6 hours.", { ".pawl/config.yaml": readable });
  await rig.open();
  expect((await rig.after("6h")).instances[0].evidence).toMatchObject([{ class: "live-requeried-message" }]);
  project.sh('rm "$OUT"/n*');
  expect(statuses(await rig.call("window.evaluate"))).toEqual(["unknown", "pending"]);
  expect((await rig.after("6h")).state).toBe("close_blocked");
  expect((await rig.after("13h")).state).toBe("closed_failed");
});

test("with no sink, reports go to the window's log, and are looked up there", async ({ project }) => {
  const rig = rigOf(project, "Report every 6 hours.");
  await rig.open();
  const view = await rig.after("6h");
  expect(view.instances[0]).toMatchObject({
    status: "satisfied",
    evidence: [{ class: "content-bound-store-row" }],
  });
  expect(rig.log(view)).toContain("6h in, 5h59m to go");
  rmSync(view.log);
  expect(statuses(await rig.call("window.status"))[0]).toBe("unknown");
});

test("evaluating changes nothing", async ({ project }) => {
  const rig = rigOf(project, "I approve before close.");
  await rig.open();
  await rig.after("1h");
  const before = await rig.call("journal.verify");
  rig.killDriver();
  expect(statuses(await rig.call("window.evaluate"))).toEqual(["open-unexecuted"]);
  expect(await rig.call("journal.verify")).toEqual(before);
});

test("a driver that holds its lock and has stopped beating is no executor, and that is told at once", async ({
  project,
}) => {
  const rig = rigOf(project, "Report every 6 hours.", { ".pawl/config.yaml": CHAT });
  const { id } = await rig.open();
  writeRecord(heartbeatFile(rig.places, id), { pid: 1, at: Date.now() });
  expect(statuses(await rig.after("59s"))).toEqual(["pending", "pending"]);
  expect(statuses(await rig.after("2s"))).toEqual(["open-unexecuted", "pending"]);
  expect(project.lines("chat").at(-1)).toContain("has shown no life");
});

test("closing early drops only the intervals that never began", async ({ project }) => {
  const rig = rigOf(project, "Report every 3 hours. I approve before close.");
  await rig.open();
  await rig.after("3h");
  await rig.after("1h");
  const view = await rig.call("window.close", { early: true });
  expect([view.state, ...statuses(view)]).toEqual(["close_due", "satisfied", "satisfied", "pending"]);
  expect((await rig.answer(view)).summary).toContain("It ended early, before 2 later intervals began.");
});

test("of two open windows, neither is abandoned on a guess", async ({ project }) => {
  const rig = rigOf(project, "Report every 3 hours.", { "other.md": "I approve before close.\n" });
  await rig.open();
  await rig.call("window.compile", { charter: "other.md" });
  await expect(rig.call("window.close", { abandon: "x" })).rejects.toThrow("are open");
  expect((await rig.call("window.close", { abandon: "x", window: "other" })).state).toBe("closed_failed");
});

test("a closed window's record does not follow its target", async ({ project }) => {
  const rig = rigOf(project, "I approve before close.");
  await rig.open();
  await rig.answer(await rig.after("12h"));
  project.commit({ "later.txt": "x" });
  await expect(rig.call("window.transition", { to: "close_due" })).rejects.toThrow("cannot go");
  expect(statuses(await rig.call("window.status"))).toEqual(["satisfied"]);
});

test("an abandoned window is a failed one", async ({ project }) => {
  const rig = rigOf(project, "Report every 3 hours.");
  await rig.open();
  expect((await rig.call("window.close", { abandon: "wrong charter" })).state).toBe("closed_failed");
  await expect(rig.call("window.close", { abandon: "again" })).rejects.toMatchObject(
    refused("is closed_failed"),
  );
  expect((await rig.call("window.list")).windows).toMatchObject([
    { state: "closed_failed", proved: 0, total: 4 },
  ]);
});

test("a foreign agent or scope is refused before anything is touched", async ({ project }) => {
  const rig = rigOf(project, "Report every 3 hours.", {
    ".pawl/config.yaml": "windows: { agentId: echo }\n",
  });
  for (const name of ["status", "tick", "compile", "open"]) {
    const input = { agentId: "pawl", ...(["compile", "open"].includes(name) && { charter: "charter.md" }) };
    await expect(rig.call(`window.${name}`, input)).rejects.toMatchObject({ kind: "forbidden" });
  }
  expect(project.has(".git/pawl")).toBe(false);
  await expect(rig.call("window.status")).rejects.toMatchObject({ kind: "not-found" });
  expect(await rig.open({ agentId: "echo" })).toMatchObject({ agentId: "echo", scope: "window-lifecycle" });
  await expect(rig.call("window.close", { scope: "fleet", abandon: "x" })).rejects.toMatchObject({
    kind: "forbidden",
  });
});

test("switched off, a window neither opens nor ticks", async ({ project }) => {
  const rig = rigOf(project, "Report every 3 hours.");
  await rig.open();
  await rig.call("window.enforcement.off");
  await expect(rig.after("3h")).rejects.toMatchObject({ kind: "disabled" });
  await expect(rig.open()).rejects.toMatchObject({ kind: "disabled" });
  expect(await rig.call("window.guard", { action: "completion" })).toMatchObject({ blocks: false });
});
