// First, so that its mock of the supervisor is in place when the app loads.
import "./rig.ts";
import { existsSync, rmSync } from "node:fs";
import { expect, onTestFinished, vi } from "vitest";
import { SILENT_HOST } from "../../../src/app/host.ts";
import { Session } from "../../../src/app/session.ts";
import { heartbeatFile, restartTimeOf, standbyLockFile } from "../../../src/app/windows/driver-state.ts";
import { openSite } from "../../../src/app/windows/open-site.ts";
import { standBy } from "../../../src/app/windows/stand-by.ts";
import { WindowDriver } from "../../../src/app/windows/window-driver.ts";
import { DAY, MINUTE, SECOND } from "../../../src/core/duration.ts";
import { tryLock } from "../../../src/journal/lock.ts";
import { readRecord, writeRecord } from "../../../src/process/files.ts";
import { type Project, planOf, test, until } from "../../support/project.ts";
import { rigOf, statuses } from "./rig.ts";

test("a window takes no flag under which its plan could not be proved", async ({ project }) => {
  const rig = rigOf(project, "Run this plan.", { "plan.md": planOf(2) });
  const open = (flags = {}) => rig.open({ check: ["true"], ...flags });
  await expect(open({ only: ["1"] })).rejects.toThrow("whole plan");
  await expect(open({ from: "2" })).rejects.toThrow("whole plan");
  await expect(open({ hold: true })).rejects.toThrow("must land");
  await expect(open({ land: "pr" })).rejects.toThrow("pull request");
  project.write({ ".pawl/config.yaml": "land: pr\n" });
  await expect(open()).rejects.toThrow("pull request");
  expect((await open({ land: "local" })).state).toBe("active_start");
});

test("a command that cannot run is blocked, which is told once however often it is tried", async ({
  project,
}) => {
  const rig = rigOf(project, "At start, the runner must run `sh ready.sh`. <!-- pawl: id=ready -->", {
    "ready.sh": "exit 126\n",
  });
  await rig.open();
  const retry = () => rig.call("window.evidence", { instance: "ready" });
  expect((await retry()).instance).toMatchObject({
    status: "blocked",
    reason: expect.stringContaining("126"),
  });
  // What a tick sees while the next try is under way.
  rig.sql("UPDATE window_instances SET record = json_remove(record, '$.lastTry.fault')");
  expect(statuses(await rig.after("1s"))).toEqual(["pending"]);
  const told = (view) => rig.log(view).match(/needs attention|is mended/g);
  expect(told(await retry())).toEqual(["needs attention"]);
  project.commit({ "ready.sh": "true\n" });
  expect(told(await retry())).toEqual(["needs attention", "is mended"]);
});

test("opening a window after the dry run has turned off starts a new one", async ({ project }) => {
  const rig = rigOf(project, "Report every 3 hours.");
  await rig.call("window.simulate", { charter: "charter.md" });
  vi.setSystemTime(Date.now() + 15 * DAY);
  expect(await rig.call("window.enforcement")).toMatchObject({
    mode: "off",
    fault: { code: "dry-run-expired" },
  });
  await rig.open();
  expect(await rig.after("3h")).toMatchObject({ mode: "dry-run", proved: 1 });
  expect((await rig.call("window.enforcement")).fault).toBeUndefined();
});

test("a missed duty is owed in the status until its remedy is found in the channel", async ({ project }) => {
  const rig = rigOf(project, "The agent should commit within 1 hour.");
  await rig.open();
  const [{ instance }] = (await rig.after("2h")).remedies;
  const resolve = () =>
    rig.call("window.remediation.resolve", { obligationId: instance, text: "It is to be mended tomorrow." });
  expect(await resolve()).toMatchObject({ resolution: { class: "content-bound-store-row" } });
  await expect(resolve()).rejects.toMatchObject({ kind: "refused" });
  expect((await rig.call("window.status")).remedies).toEqual([]);
});

async function openWithSite(project: Project) {
  const rig = rigOf(project, "Report every 3 hours.");
  const view = await rig.open();
  const session = new Session(project.root);
  onTestFinished(() => session.close());
  const site = await openSite(session, view.id);
  return { rig, view, session, site, file: heartbeatFile(rig.places, view.id) };
}

test("a standby tells of a driver that hangs, once, and leaves with one that leaves", async ({ project }) => {
  const { rig, view, session, site, file } = await openWithSite(project);
  writeRecord(file, { pid: 7, at: Date.now() - 2 * MINUTE });
  const watching = standBy(session, site, SILENT_HOST);
  expect(await standBy(session, site, SILENT_HOST)).toBe(false);
  await until(() => rig.log(view).includes("(process 7) has shown no life"));
  rmSync(file);
  expect(await watching).toBe(false);
  expect(rig.log(view).match(/shown no life/g)).toHaveLength(1);
});

test("drivers that keep dying are replaced more and more slowly", async ({ project }) => {
  const { rig, session, site, file } = await openWithSite(project);
  rig.killDriver();
  writeRecord(file, { pid: 7, at: Date.now() - MINUTE, deaths: 3 });
  expect(await standBy(session, site, SILENT_HOST)).toBe(true);
  const driver = new WindowDriver(session, site, SILENT_HOST);
  driver.claim();
  expect(restartTimeOf(readRecord(file))).toBe(Date.now() + 8 * SECOND);
  await driver.leave("Done.");
});

test("a driver that is interrupted is not taken for dead, however abruptly it then ends", async ({
  project,
}) => {
  const { rig, view, session, site, file } = await openWithSite(project);
  rig.killDriver();
  const standby = tryLock(standbyLockFile(rig.places, view.id));
  onTestFinished(() => standby?.release());
  const driver = new WindowDriver(session, site, SILENT_HOST);
  const stop = new AbortController();
  await driver.drive(stop.signal, false, () => stop.abort());
  expect(existsSync(file)).toBe(false);
  await driver.leave("Done.");
});
