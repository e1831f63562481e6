import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { standbyLockFile } from "../../../src/app/windows/driver-state.ts";
import { isLocked } from "../../../src/journal/lock.ts";
import { isSignedBy } from "../../../src/windows/machine.ts";
import { serviceOf } from "../../outbox/rig.ts";
import { AWAIT, type Project, planOf, test, until, WRITE } from "../../support/project.ts";
import { forgetShells, openApp } from "../../windows/window-app.ts";
import { untilWindow } from "./story.ts";

const GUARD = "The agent must never modify `migrations/**`.";
const FAST = { liveness: { sampleEvery: "200ms" } };

/** A project whose agent writes a draft, and then waits to be let go. */
async function prepare(project: Project, { duties = GUARD, length = "1h", config = {} } = {}) {
  const command = `${AWAIT}; echo "$PAWL_TASK_ID" >> "$OUT/calls"; ${WRITE}; await go`;
  project.init({
    "plan.md": planOf(1),
    "charter.md": `---\nlength: ${length}\nplan: plan.md\n---\n\n# Night\n\n${duties}\n`,
    ".pawl/config.yaml": JSON.stringify({ agent: { command }, windows: FAST, ...config }),
  });
  const app = await openApp(project);
  const read = async () => (await app.get("/window-run-liveness")).body;
  const reach = (state: string) => untilWindow(read, (each) => each.state === state);
  const pidOf = ({ predicates }) => Number(/\d+/.exec(predicates.executor.detail)?.[0]);
  /** Only a runner of this project's is ever signalled. */
  const signal = (view, name: NodeJS.Signals) => {
    expect(project.processes()).toContain(pidOf(view));
    process.kill(pidOf(view), name);
  };
  return { app, read, reach, signal };
}

test("a window's run is watched by itself, earns receipts, rests and is frozen", async ({ project }) => {
  const { app, read, reach } = await prepare(project);
  const advance = (artifact: string) => app.post("/window-run-liveness/work-advance", { artifact });
  const { id } = await project.json("window", "open", "charter.md");
  await reach("active");

  const { body: receipt } = await untilWindow(
    () => advance("1.txt"),
    ({ status }) => status === 200,
  );
  expect(receipt).toMatchObject({ sequence: 1, task: "1", kind: "file" });
  for (const artifact of ["1.txt", "README.md", "HEAD", "../1.txt"])
    expect((await advance(artifact)).status).toBe(409);

  project.release("go");
  await untilWindow(read, ({ state, receipt }) => state === "resting" && receipt.kind === "commit");
  expect((await project.pawl("window", "status")).stdout).toContain("Its run is resting.");

  await project.pawl("window", "close", "--early");
  const { snapshot } = await reach("closed");
  await until(() => !isLocked(standbyLockFile(app.session.places, id)));
  expect(snapshot).toMatchObject({ recoveries: 0, falseActive: 0 });
  await until(async () => (await app.get("/window-run-liveness/cadence")).body.state === "closed");
  for (const route of ["tick", "register", "cadence/tick"])
    expect((await app.post(`/window-run-liveness/${route}`)).status).toBe(409);
  expect((await advance("1.txt")).status).toBe(409);
  expect((await app.call("window.liveness.audit")).body).toMatchObject({
    samples: snapshot.samples,
    faults: [],
  });

  app.session.journal.database.exec(`DROP TRIGGER events_keep;
    UPDATE events SET data = json_set(data, '$.sample.state', 'active') WHERE data ->> '$.sample.state' = 'resting';
    UPDATE liveness SET record = json_set(record, '$.snapshot.receipts', 99)`);
  const { faults } = (await app.call("window.liveness.audit")).body;
  expect(faults.join(" ")).toMatch(/breaks the chain.*a predicate does not hold.*not signed/);
});

test("with no server, a killed driver is replaced, its run is started again once, and nothing is paid for twice", async ({
  project,
}) => {
  const { app, read, reach, signal } = await prepare(project);
  const { id } = await project.json("window", "open", "charter.md");
  const kill = async (view) => {
    await until(() => isLocked(standbyLockFile(app.session.places, id)));
    signal(view, "SIGKILL");
  };
  await until(() => project.lines("calls").length === 1);

  await kill(await reach("active"));
  await untilWindow(read, ({ recovery }) => recovery.latest?.state === "recovered");
  const recovered = await reach("active");
  expect(recovered.recovery).toMatchObject({ available: false, latest: { kind: "restart", task: "1" } });

  await kill(recovered);
  expect((await reach("stalled")).snapshot.recoveries).toBe(1);
  const { log } = (await app.get("/window-lifecycle")).body;
  await until(() => readFileSync(log, "utf8").match(/lost its driver/g)?.length === 2);
  await until(() => readFileSync(log, "utf8").includes("is stalled"));
  expect((await app.get("/window-lifecycle")).body.duties).toContainEqual(
    expect.objectContaining({ status: "open-unexecuted", reason: expect.stringContaining("not restarted") }),
  );
  expect((await project.json("status")).runs[0].attempt).toBe(2);
  expect(project.lines("calls")).toEqual(["1"]);
});

test("with every process killed, health is withdrawn at once, and a tick restarts the run", async ({
  project,
}) => {
  const { read, reach } = await prepare(project);
  await project.pawl("window", "open", "charter.md");
  await until(() => project.lines("calls").length === 1);

  await reach("active");
  project.killAll();
  await forgetShells();
  await reach("unknown");
  await project.pawl("window", "liveness", "tick");
  project.release("go");
  await reach("resting");

  expect(project.landed()).toEqual(["1"]);
  expect((await read()).counts.recoveries).toBe(1);
});

test("the cadence sends signed reports", async ({ project }) => {
  const slack = await serviceOf("slack");
  Object.assign(project.env, slack.env);
  const windows = { ...FAST, cadence: { reportEvery: "300ms" } };
  const { app } = await prepare(project, {
    config: { windows, sinks: { chat: { ...slack.sink, target: "C1" } } },
  });
  const cadence = async () => (await app.get("/window-run-liveness/cadence")).body;
  project.release("go");
  await project.pawl("window", "open", "charter.md");

  const isSent = ({ reports }) => reports?.[0]?.deliveries[0].state === "sent";
  const [report] = (await untilWindow(cadence, isSent)).reports;
  expect(slack.texts()).toContain(`${report.body}\nEd25519: ${report.signature}`);
  expect(isSignedBy(report.publicKey, report.body, report.signature)).toBe(true);
});
