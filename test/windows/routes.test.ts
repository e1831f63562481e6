import { expect, vi } from "vitest";
import { livenessChores } from "../../src/app/windows/liveness-chores.ts";
import { type Project, planOf, test } from "../support/project.ts";
import { openApp } from "./window-app.ts";

const CHARTER =
  "---\nlength: 1h\nplan: plan.md\n---\n\n# Night\n\nThe agent must never modify `migrations/**`.\n";
const PACKAGE = { charter: "charter.md" };

/** Each route, a body that fits it, and its status where there is no window yet. */
const ROUTES: [string, object, number][] = [
  ["GET /window-lifecycle", {}, 404],
  ["POST /window-lifecycle/evidence", { instance: "the-plan" }, 404],
  ["POST /window-lifecycle/evaluate", {}, 404],
  ["POST /window-lifecycle/tick", {}, 404],
  ["POST /window-lifecycle/transition", { to: "closed_clean" }, 404],
  ["POST /window-lifecycle/native-admission", {}, 404],
  ["POST /window-lifecycle/waiver", { instances: ["the-plan"], reason: "No time." }, 404],
  ["POST /window-lifecycle/rollback", { reason: "It misbehaves." }, 404],
  ["POST /window-lifecycle/reenable", { repair: "README.md" }, 404],
  ["POST /window-lifecycle/remediation/report/resolve", { text: "The report, again." }, 404],
  ["GET /window-lifecycle/enforcement", {}, 200],
  ["POST /window-lifecycle/enforcement/record-shadow", {}, 409],
  ["POST /window-lifecycle/enforcement/graduate", {}, 409],
  ["POST /gate/between-window-admission", PACKAGE, 409],
  ["POST /autonomous/preparation/start", { ...PACKAGE, topic: "../up" }, 400],
  ["POST /autonomous/preparation/night/recover", {}, 404],
  ["POST /autonomous/preparation/night/promote", {}, 404],
  ["POST /autonomous/preparation/night/terminalize", {}, 404],
  ["POST /window-run-liveness/register", {}, 404],
  ["GET /window-run-liveness", {}, 404],
  ["POST /window-run-liveness/tick", {}, 404],
  ["POST /window-run-liveness/work-advance", { artifact: "1.txt" }, 404],
  ["GET /window-run-liveness/cadence", {}, 404],
  ["POST /window-run-liveness/cadence/tick", {}, 404],
  ["POST /window-lifecycle/compile", PACKAGE, 200],
  ["POST /window-lifecycle/enforcement/off", {}, 200],
];

async function setUp(project: Project, config = "") {
  project.init({
    "charter.md": CHARTER,
    "plan.md": planOf(1),
    ".pawl/config.yaml": `windows: { agentId: echo, ${config} }\n`,
  });
  const app = await openApp(project);
  const call = (route: string, fields: object = {}) => {
    const [method, path] = route.split(" ");
    return method === "GET"
      ? app.get(`${path}?${new URLSearchParams({ ...fields })}`)
      : app.post(path, fields);
  };
  return {
    app,
    call,
    statusOf: async (route: string, fields?: object) => (await call(route, fields)).status,
  };
}

test("every route is described, needs the token, and refuses a stranger and a verdict before it touches anything", async ({
  project,
}) => {
  const { app, statusOf } = await setUp(project);
  const { paths } = (await app.get("/openapi.json")).body;

  for (const [route, body, status] of ROUTES) {
    const [method, path] = route.split(" ");
    const described = path.replace("night", "{topic}").replace("/report/", "/{obligationId}/");
    const fields = { ...body, ...("topic" in body && { topic: "night" }) };
    const { seq } = app.session.journal.head();
    expect({
      route,
      isDescribed: method.toLowerCase() in (paths[described] ?? {}),
      noToken: (await app.send(path, { method })).status,
      otherAgent: await statusOf(route, { ...fields, agentId: "other" }),
      otherScope: await statusOf(route, { ...fields, scope: "other" }),
      otherAgentAlone: await statusOf(route, { agentId: "other" }),
      verdict: await statusOf(route, { ...fields, executorRunning: true }),
      written: app.session.journal.head().seq - seq,
      status: await statusOf(route, { ...body, agentId: "echo", scope: "window-lifecycle" }),
    }).toEqual({
      route,
      isDescribed: true,
      noToken: 401,
      otherAgent: 403,
      otherScope: 403,
      otherAgentAlone: 403,
      verdict: 400,
      written: 0,
      status,
    });
  }
});

test("a component that is switched off answers 503", async ({ project }) => {
  const { statusOf } = await setUp(project, "liveness: { enabled: false }, preparation: { enabled: false }");

  for (const [route, body] of ROUTES.filter(([each]) => /liveness|preparation/.test(each)))
    expect([route, await statusOf(route, "topic" in body ? PACKAGE : body)]).toEqual([route, 503]);
});

test("the cadence can be switched off alone", async ({ project }) => {
  const { statusOf } = await setUp(project, "cadence: { enabled: false }");

  expect([
    await statusOf("GET /window-run-liveness/cadence"),
    await statusOf("GET /window-run-liveness"),
  ]).toEqual([503, 404]);
});

test("the scheduler expires a preparation that no launch gets going", async ({ project }) => {
  const { app, call } = await setUp(project, "preparation: { limit: 1ms }");
  // Run from the sources, there is no built program to launch.
  expect((await call("POST /autonomous/preparation/start", PACKAGE)).status).toBe(500);
  const list = () => livenessChores.list({ session: app.session, now: Date.now() });

  const [recovery] = await list();
  await recovery.perform();

  expect((await app.call("window.preparation.status", { topic: "charter" })).body.state).toBe("expired");
  expect(await list()).toEqual([]);
});

test("the gate answers 409 with its issues until the operator approves", async ({ project }) => {
  const { app, call, statusOf } = await setUp(project);
  await call("POST /window-lifecycle/compile", PACKAGE);

  const { status, body } = await call("POST /gate/between-window-admission", PACKAGE);
  expect([status, body.issues[0].code]).toEqual([409, "approval-missing"]);
  expect(await statusOf("POST /window-lifecycle/native-admission")).toBe(409);
  expect((await app.call("window.admission.approve", { ...PACKAGE, digest: "another" })).status).toBe(409);

  await app.call("window.admission.approve", { ...PACKAGE, digest: body.digest });
  expect(await statusOf("POST /gate/between-window-admission", PACKAGE)).toBe(200);
  expect((await call("POST /window-lifecycle/native-admission")).body.output.admitted).toBe(true);
});

test("an approval holds however the same plan is named, and the gate says how to approve another", async ({
  project,
}) => {
  const { app, call } = await setUp(project);
  const check = (plan: string) => call("POST /gate/between-window-admission", { ...PACKAGE, plan });
  project.write({ "charter.md": "For the next 2 hours run this plan.\n", "other.md": planOf(1) });
  await app.call("window.admission.approve", PACKAGE);

  expect((await check("plan.md")).status).toBe(200);
  expect((await check("other.md")).body.issues[0].fix).toMatch(/approve \S+charter.md'? --plan \S+other.md/);
});

test("a registration binds identities for good, on this machine alone", async ({ project }) => {
  const { app, call, statusOf } = await setUp(project);
  await call("POST /window-lifecycle/compile", PACKAGE);
  const register = (fields?: object) => call("POST /window-run-liveness/register", fields);
  expect(await statusOf("GET /window-run-liveness")).toBe(404);
  expect(await register({ executor: "runner:typo" })).toMatchObject({
    status: 409,
    body: { error: expect.stringContaining("typo") },
  });

  const { body } = await register({ topic: "night" });
  const { topic, run, lifecycleRun, executor } = body;
  expect(await register({ topic, run, lifecycleRun, executor })).toMatchObject({
    status: 200,
    body: { state: "preparing" },
  });
  expect(await livenessChores.list({ session: app.session, now: Date.now() })).toEqual([]);
  for (const identity of ["topic", "run", "lifecycleRun", "executor"]) {
    expect((await register({ [identity]: "other" })).status).toBe(409);
    expect(await statusOf("POST /window-run-liveness/tick", { [identity]: "other" })).toBe(409);
  }
  expect(await statusOf("POST /window-run-liveness/work-advance", { artifact: "1.txt", sequence: 7 })).toBe(
    400,
  );
  expect(await statusOf("POST /window-run-liveness/work-advance", { artifact: "1.txt" })).toBe(409);
  const ticks = await Promise.all([1, 2, 3, 4].map(() => statusOf("POST /window-run-liveness/cadence/tick")));
  expect(ticks).toEqual([200, 200, 200, 200]);

  vi.stubEnv("PAWL_HOME", `${project.top}/elsewhere`);
  const { seq } = app.session.journal.head();
  for (const [route, fields] of ROUTES.filter(([each]) => !/enforcement|preparation/.test(each)))
    expect([route, await statusOf(route, fields)]).toEqual([route, 409]);
  expect(app.session.journal.head().seq).toBe(seq);
  expect((await app.call("window.close", { abandon: "It was copied." })).body).toMatchObject({
    state: "closed_failed",
    liveness: { state: "unknown" },
  });
});
