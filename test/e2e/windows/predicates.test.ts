import { utimesSync } from "node:fs";
import { expect, onTestFinished, vi } from "vitest";
import { SILENT_HOST } from "../../../src/app/host.ts";
import { deliverNews } from "../../../src/app/windows/drive-window.ts";
import { driverLockFile } from "../../../src/app/windows/driver-state.ts";
import { openSite } from "../../../src/app/windows/open-site.ts";
import { runLockFile } from "../../../src/config/places.ts";
import { HOUR, MINUTE, SECOND } from "../../../src/core/duration.ts";
import { tryLock } from "../../../src/journal/lock.ts";
import { viewLiveness } from "../../../src/operations/views/liveness-view.ts";
import { NOTICE_STATES } from "../../../src/outbox/notice.ts";
import { listDeliveries } from "../../../src/outbox/outbox-queries.ts";
import { listIntervals } from "../../../src/windows/cadence/cadence-store.ts";
import { tickCadence } from "../../../src/windows/cadence/tick-cadence.ts";
import { PREDICATES } from "../../../src/windows/liveness/liveness-record.ts";
import { nextTickAt } from "../../../src/windows/liveness/next-tick.ts";
import { registerRun } from "../../../src/windows/liveness/register-run.ts";
import { serviceOf } from "../../outbox/rig.ts";
import { AWAIT, type Project, planOf, test, until, WRITE } from "../../support/project.ts";
import { openApp } from "../../windows/window-app.ts";

const CHARTER = "---\nlength: 12h\nplan: plan.md\n---\n\nThe agent must never modify `migrations/**`.\n";

/** A window that the test drives, beside a run started by hand. It ticks by a clock that it can put ahead. */
async function watch(project: Project, script: string, check?: string) {
  const slack = await serviceOf("slack");
  Object.assign(project.env, slack.env);
  vi.stubEnv("MOCK_TOKEN", slack.env.MOCK_TOKEN);
  // A muted sink beside a working one is no fault.
  const sinks = { chat: { ...slack.sink, target: "C1" }, hush: { ...slack.sink, target: "C2", muted: true } };
  const config = { agent: { command: "true" }, sinks };
  project.init({
    "charter.md": CHARTER,
    "plan.md": planOf([{ check }]),
    ".pawl/config.yaml": JSON.stringify(config),
  });
  const app = await openApp(project);
  const { id } = (await app.call("window.compile", { charter: "charter.md" })).body;
  // A window that nothing drives is not admitted.
  const lock = tryLock(driverLockFile(app.session.places, id));
  onTestFinished(() => lock?.release());
  await app.call("window.open", { charter: "charter.md", drive: false });
  const runner = project.startRun(script);
  await until(() => project.lines("calls").length === 1);

  let aheadMs = 0;
  const site = {
    ...(await openSite(app.session, id, () => Date.now() + aheadMs)),
    startRun: vi.fn(async () => {}),
  };
  registerRun(site);
  async function tick(atMs = aheadMs) {
    aheadMs = atMs;
    const record = await tickCadence(site);
    const failing = PREDICATES.filter((name) => !record.sample?.predicates[name].holds);
    return { ...record, state: record.sample?.state, failing };
  }
  const deliver = () => deliverNews(app.session, site, SILENT_HOST);
  return { app, slack, runner, site, tick, deliver };
}

test("each predicate is read from the real thing, and a live runner is left running", async ({ project }) => {
  const slowCheck = `sh -c 'echo started > "$OUT/check"; ${AWAIT}; test ! -f 1.txt || await pass'`;
  const { slack, site, tick, deliver } = await watch(project, `await go; ${WRITE}`, slowCheck);
  expect(await tick()).toMatchObject({ failing: [], state: "active", sample: { excuse: "working" } });

  project.write({ "charter.md": `${CHARTER}\nMore.\n` });
  expect(await tick()).toMatchObject({ state: "at-risk", failing: ["admission"] });
  slack.mishaps.push("refuse");
  await deliver();
  project.write({ "charter.md": CHARTER });
  expect(await tick()).toMatchObject({ state: "at-risk", failing: ["delivery"] });

  project.release("go");
  await until(async () => (await tick()).sample?.predicates.work.detail === "The run waits for a check.");
  expect((await tick(100 * SECOND)).failing).toEqual(["heartbeat", "delivery"]);
  for (let minute = 3; minute < 17; minute++) await tick(minute * MINUTE);
  expect(await tick(17 * MINUTE)).toMatchObject({ snapshot: { state: "failed" } });
  expect(site.startRun).not.toHaveBeenCalled();
});

test("a run that slept with its machine raises no alarm, and health is withdrawn at the ceiling", async ({
  project,
}) => {
  const { runner, site, tick } = await watch(project, "await never");
  const { run } = await tick();
  // The test beats for it, by its own clock, and only once the tick has begun.
  runner.child.kill("SIGSTOP");
  const beatAt = (Date.now() + 8 * HOUR) / SECOND;
  setTimeout(() => utimesSync(runLockFile(site.places, run), beatAt, beatAt), 700);
  const woken = await tick(8 * HOUR);
  expect(woken).toMatchObject({ state: "active", failing: [] });

  const { at, ceilingAt } = woken.sample;
  expect(nextTickAt({ ...site, now: () => at - HOUR }, woken)).toBeLessThan(at - HOUR);
  const last = { ...woken, sample: { ...woken.sample, at: ceilingAt - 1 } };
  const showAt = (now: number) => viewLiveness({ ...site, now: () => now }, last).state;
  expect([showAt(ceilingAt - 1), showAt(ceilingAt)]).toEqual(["active", "unknown"]);
});

test("a run that was canceled is not restarted: it is prompted, misses its checkpoint and fails at the ceiling", async ({
  project,
}) => {
  const { runner, site, tick } = await watch(project, "await never");
  await tick();
  await project.pawl("cancel");
  await runner.ended;

  for (const minute of [31, 56, 61, 66]) expect((await tick(minute * MINUTE)).state).toBe("at-risk");
  const told = listDeliveries(site.journal, NOTICE_STATES).filter(({ to }) => to.channel === "chat");
  expect(listIntervals(site.journal, site.window).map(({ outcome }) => outcome)).toEqual([
    "excused",
    "missed",
  ]);
  expect(
    JSON.stringify(told.map(({ notice }) => notice.text)).match(
      /is at-risk|a checkpoint is due|cadence has failed/g,
    ),
  ).toEqual(["is at-risk", "a checkpoint is due", "a checkpoint is due", "cadence has failed"]);

  const { snapshot } = await tick(12 * HOUR);
  expect(snapshot?.state).toBe("failed");
  expect((await tick(0)).snapshot).toEqual(snapshot);
  expect(() => registerRun(site)).toThrow("frozen");
  expect(site.startRun).not.toHaveBeenCalled();
});

test("a run that left for a gate rests, goes on when that is answered, and stalls if it cannot", async ({
  project,
}) => {
  const { app, runner, site, tick } = await watch(
    project,
    `echo '{"question": "Which table?"}' > "$PAWL_REPORT_FILE"`,
  );
  expect((await runner.ended).code).toBe(3);
  expect(await tick(5 * HOUR)).toMatchObject({ state: "resting", counts: { receipts: 0 } });

  const [{ id }] = (await app.call("gate.list")).body.gates;
  await app.call("gate.answer", { id, answer: "Users." });
  site.startRun.mockRejectedValue(new Error("No room."));
  expect(await tick()).toMatchObject({
    recovery: { kind: "resume", state: "refused" },
    isRecoverySpent: false,
  });
  expect((await tick()).snapshot).toMatchObject({
    state: "stalled",
    reason: expect.stringContaining("No room."),
  });
});

test("a missed duty is owed in the status until its remedy is found in the channel", async ({ project }) => {
  project.init({ "charter.md": "---\nlength: 1h\n---\n\nAt start, the runner should run `false`.\n" });
  const app = await openApp(project);
  await project.pawl("window", "open", "charter.md");
  const owed = async () => (await app.get("/window-lifecycle")).body.remedies;
  const { instance } = await until(async () => (await owed())[0]);
  const resolve = () =>
    app.post(`/window-lifecycle/remediation/${encodeURIComponent(instance)}/resolve`, {
      text: "It is to be mended tomorrow.",
    });

  expect(await resolve()).toMatchObject({
    status: 200,
    body: { resolution: { class: "content-bound-store-row" } },
  });
  expect((await resolve()).status).toBe(409);
  expect(await owed()).toEqual([]);
});
