import { join } from "node:path";
import { expect } from "vitest";
import { openAuthority } from "../../../src/app/windows/open-authority.ts";
import { requireOperator } from "../../../src/gates/operator.ts";
import { recordApproval } from "../../../src/windows/admission/record-admission.ts";
import { requireCharter } from "../../../src/windows/charter/load-charter.ts";
import { AWAIT, type Project, planOf, test, until, WRITE } from "../../support/project.ts";
import { startServer } from "../../support/server.ts";
import { forgetShells, openApp } from "../../windows/window-app.ts";
import { untilWindow } from "./story.ts";

const CHARTER =
  "---\nlength: 1h\nplan: plan.md\n---\n\n# Night\n\nThe agent must never modify `migrations/**`.\n";
const READING = '{"quotes": ["the deploy failed"], "assessment": "Deploy last."}';
const DILIGENT = `if grep -q Reaffirm "$PAWL_PROMPT_FILE"; then cat charter.md; else echo '${READING}'; fi`;

async function start(project: Project, observer: string, preparation = {}) {
  const command = `${AWAIT}; if [ "$PAWL_ACTION" = plan ]; then echo asked >> "$OUT/asked"; ${observer}; else ${WRITE}; await go; fi`;
  const windows = { admission: { observers: 2, reaffirmations: ["start"] }, preparation };
  project.init({
    "charter.md": CHARTER,
    "plan.md": planOf(1),
    "chat.txt": "2026-03-01 the deploy failed\n",
    ".pawl/config.yaml": JSON.stringify({ agent: { command }, windows }),
  });
  const started = await project.json("window", "preparation", "start", "charter.md", "--history", "chat.txt");
  const app = await openApp(project);
  const read = async () => (await app.call("window.preparation.status", { topic: "charter" })).body;
  return {
    app,
    started,
    read,
    reach: (state: string) => untilWindow(read, (each) => each.state === state),
    steer: async (step: string) => (await app.post(`/autonomous/preparation/charter/${step}`)).status,
  };
}

test("a carrier has agents do the checklist, outlives a crash, waits for approval and opens the window", async ({
  project,
}) => {
  const { app, started, read, reach, steer } = await start(project, DILIGENT);
  expect(started).toMatchObject({ state: "preparing", runActive: false });
  await untilWindow(read, ({ checklist }) => checklist.length === 1);

  expect(await read()).toMatchObject({ continuations: 3, checklist: [{ code: "approval-missing" }] });
  expect([await steer("promote"), await steer("recover")]).toEqual([409, 409]);
  expect((await app.post("/autonomous/preparation/start", { charter: "charter.md" })).status).toBe(409);
  expect((await app.get("/window-lifecycle")).status).toBe(404);

  project.killAll();
  await forgetShells();
  await reach("interrupted");
  expect(await project.json("window", "preparation", "recover", "charter")).toMatchObject({
    state: "recovering",
    continuations: 3,
  });

  project.killAll();
  await forgetShells();
  await reach("interrupted");
  await startServer(project);
  await reach("recovering");

  await app.call("window.admission.approve", { charter: "charter.md" });
  expect(await reach("promoted")).toMatchObject({ runActive: true, continuations: 3 });
  expect((await app.get("/window-run-liveness")).body.topic).toBe("charter");
  expect([await steer("promote"), await steer("terminalize")]).toEqual([200, 409]);
  expect((await app.post("/autonomous/preparation/start", { charter: "charter.md" })).body.error).toContain(
    "active already",
  );
});

test("an agent's wrong answers make no record, and the carrier is bounded", async ({ project }) => {
  const { reach } = await start(project, "echo I have read it.", { continuations: 2 });

  expect(await reach("expired")).toMatchObject({
    continuations: 2,
    fault: expect.stringContaining("not the whole text"),
    checklist: { length: 4 },
  });
  expect(project.lines("asked")).toHaveLength(2);
});

test("a carrier does not open a charter that has come to mean something else", async ({ project }) => {
  const smoke = "#!/bin/sh\n";
  project.init({
    "charter.md": "---\nlength: 1h\n---\nRun the smoke test at start.\n",
    "scripts/smoke.sh": smoke,
  });
  const app = await openApp(project);
  await project.pawl("window", "preparation", "start", "charter.md");
  const read = async () => (await app.call("window.preparation.status", { topic: "charter" })).body;
  const approved = await requireCharter({ file: join(project.root, "charter.md"), root: project.root }, 0);

  project.git("rm", "-q", "scripts/smoke.sh");
  project.write({ "package.json": '{"scripts": {"smoke": "true"}}' });
  recordApproval(await openAuthority(app.session, {}), approved, requireOperator(app.session.places));

  await untilWindow(read, ({ state }) => state === "terminalized");
  expect((await read()).reason).toContain("no longer compiles to what was approved");
  expect((await app.get("/window-lifecycle")).status).toBe(404);
});

test("terminalizing a carrier stops its agent", async ({ project }) => {
  const { steer } = await start(project, "sleep 600");
  await until(() => project.sleepers().length === 1);

  expect(await steer("terminalize")).toBe(200);

  await until(() => project.sleepers().length === 0);
  expect(await steer("recover")).toBe(409);
});
