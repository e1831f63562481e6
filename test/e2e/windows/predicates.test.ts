import { readdirSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { SILENT_HOST } from "../../../src/app/host.ts";
import { deliverNews } from "../../../src/app/windows/drive-window.ts";
import { driverLockFile } from "../../../src/app/windows/driver-state.ts";
import { openSite } from "../../../src/app/windows/open-site.ts";
import { runFolder, runLockFile } from "../../../src/config/places.ts";
import { HOUR, MINUTE, SECOND } from "../../../src/core/duration.ts";
import { tryLock } from "../../../src/journal/lock.ts";
import { viewCadence, viewLiveness } from "../../../src/operations/views/liveness-view.ts";
import { NOTICE_STATES } from "../../../src/outbox/notice.ts";
import { listDeliveries } from "../../../src/outbox/outbox-queries.ts";
import { CADENCE_PREFIX } from "../../../src/windows/cadence/cadence-record.ts";
import { listIntervals } from "../../../src/windows/cadence/cadence-store.ts";
import { tickCadence } from "../../../src/windows/cadence/tick-cadence.ts";
import { PREDICATES } from "../../../src/windows/liveness/liveness-record.ts";
import { nextTickAt } from "../../../src/windows/liveness/next-tick.ts";
import { registerRun } from "../../../src/windows/liveness/register-run.ts";
import { writeWindow } from "../../../src/windows/site.ts";
import { serviceOf } from "../../outbox/rig.ts";
import { AWAIT, type Project, planOf, test, until, WRITE } from "../../support/project.ts";
import { openApp } from "../../windows/window-app.ts";
import { untilWindow } from "./story.ts";

const CHARTER = "---\nlength: 12h\nplan: plan.md\n---\n\nThe agent must never modify `migrations/**`.\n";

/** A window that the test drives, beside a run started by hand. It ticks by a clock that it can put ahead. */
async function watch(project: Project, script: string, { check, duty = "" }: Record<string, string> = {}) {
  const slack = await serviceOf("slack");
  Object.assign(project.env, slack.env);
  vi.stubEnv("MOCK_TOKEN", slack.env.MOCK_TOKEN);
  // A muted sink beside a working one is no fault.
  const sinks = { chat: { ...slack.sink, target: "C1" }, hush: { ...slack.sink, target: "C2", muted: true } };
  const config = { agent: { command: "true" }, sinks };
  project.init({
    "charter.md": CHARTER + duty,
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
  const { slack, site, tick, deliver } = await watch(project, `await go; ${WRITE}`, { check: slowCheck });
  expect(await tick()).toMatchObject({ failing: [], state: "active", sample: { excuse: "working" } });

  project.write({ "charter.md": `${CHARTER}\nMore.\n` });
  expect(await tick()).toMatchObject({ state: "at-risk", failing: ["admission"] });
  slack.mishaps.push("refuse");
  await deliver();
  project.write({ "charter.md": CHARTER });
  expect(await tick()).toMatchObject({ state: "at-risk", failing: ["delivery"] });

  project.release("go");
  await untilWindow(tick, ({ sample }) => sample?.predicates.work.detail === "The run waits for a check.");
  // The heartbeat is the runner's own: an agent goes on writing under a runner that has hung.
  const beat = runLockFile(site.places, (await tick()).run);
  utimesSync(beat, 0, 0);
  await until(() => statSync(beat).mtimeMs > 0);
  const soon = (Date.now() + 100 * SECOND) / SECOND;
  const attempts = join(runFolder(site.places, (await tick()).run), "tasks");
  for (const name of readdirSync(attempts, { recursive: true, encoding: "utf8" }))
    utimesSync(join(attempts, name), soon, soon);
  expect((await tick(100 * SECOND)).failing).toEqual(["heartbeat", "delivery"]);
  for (let minute = 3; minute < 17; minute++) await tick(minute * MINUTE);
  expect(await tick(17 * MINUTE)).toMatchObject({ snapshot: { state: "failed" } });
  expect(site.startRun).not.toHaveBeenCalled();
});

test("a run that slept with its machine raises no alarm, and health is withdrawn at the ceiling or a rollback", async ({
  project,
}) => {
  const { runner, site, tick } = await watch(project, "await never");
  const { run } = await tick();
  // The test beats for it, by its own clock, and only once the tick has begun.
  // Under the journal's lock, so that the runner is not stopped while it holds that.
  site.journal.transaction(() => runner.child.kill("SIGSTOP"));
  const beatAt = (Date.now() + 8 * HOUR) / SECOND;
  setTimeout(() => utimesSync(runLockFile(site.places, run), beatAt, beatAt), 700);
  const woken = await tick(8 * HOUR);
  expect(woken).toMatchObject({ state: "active", failing: [] });

  const { at, ceilingAt } = woken.sample;
  expect(nextTickAt({ ...site, now: () => at - HOUR }, woken)).toBeLessThan(at - HOUR);
  const last = { ...woken, sample: { ...woken.sample, at: ceilingAt - 1 } };
  const showAt = (now: number) => viewLiveness({ ...site, now: () => now }, last).state;
  expect([showAt(ceilingAt - 1), showAt(ceilingAt)]).toEqual(["active", "unknown"]);
  writeWindow(site, [{ type: "window.moved", to: "rolled_back", summary: "" }]);
  expect(showAt(ceilingAt - 1)).toBe("unknown");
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

test("a checkpoint that the run is prompted for goes into its next attempt's prompt", async ({ project }) => {
  const script = `cat > "$OUT/prompt-$PAWL_ATTEMPT"; await go; [ $PAWL_ATTEMPT = 1 ] || ${WRITE}`;
  const { runner, site, tick } = await watch(project, script);
  await tick();
  site.journal.append(CADENCE_PREFIX + site.window, [{ type: "cadence.prompted", interval: 1, attempt: 1 }]);
  project.release("go");
  await runner.ended;
  const isPrompted = (attempt: number) =>
    project.lines(`prompt-${attempt}`).join().includes("A checkpoint is due");
  expect([1, 2].map(isPrompted)).toEqual([false, true]);
});

test("a run that left for a gate rests, goes on when that is answered, and stalls if it cannot", async ({
  project,
}) => {
  const { app, runner, site, tick } = await watch(
    project,
    `echo '{"question": "Which table?"}' > "$PAWL_REPORT_FILE"`,
    { duty: "Report every 6 hours.\n" },
  );
  expect((await runner.ended).code).toBe(3);
  expect(await tick(5 * HOUR)).toMatchObject({ state: "resting", counts: { receipts: 0 } });
  // The cadence sends no reports beside the charter's own.
  expect(viewCadence(site, await tick(9 * HOUR))).toMatchObject({ reporter: "charter", reports: [] });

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
