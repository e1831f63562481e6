import { readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { expect, vi } from "vitest";
import { InputError } from "../../src/core/errors.ts";
import { listOperations } from "../../src/operations/registry.ts";
import { statusOf } from "../../src/server/errors.ts";
import { MOST_STREAMS } from "../../src/server/event-stream.ts";
import { listRoutes } from "../../src/server/list-routes.ts";
import { planOf, test, until } from "../support/project.ts";
import { readFrames } from "../support/server.ts";
import { appOf, SECRET } from "./rig.ts";

test("the registry holds every operation once, each with a one-line summary", async () => {
  const folder = fileURLToPath(new URL("../../src/operations/", import.meta.url));
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((file) =>
    file.endsWith(".ts"),
  );
  const modules = await Promise.all(files.map((file) => import(folder + file)));
  const defined = new Set(modules.flatMap(Object.values).filter((value) => value?.authority && value.run));
  const operations = await listOperations();
  const names = operations.map(({ name }) => name).sort();
  // A worker runs whatever it is sent, so no request may start one.
  expect([...names, "worker"].sort()).toEqual([...defined].map(({ name }) => name).sort());
  expect(names).toEqual([...new Set(names)]);
  for (const { name, summary, readOnly, lasting } of operations) {
    expect(summary, name).toMatch(/^.{10,200}$/);
    expect(readOnly && lasting, name).toBeFalsy();
  }
});

test("an operation takes a body, and one that only reads takes a query too", async ({ project }) => {
  const { call, get, request } = appOf(project.init({ "plan.md": planOf(3) }));
  expect((await call("queue.add", { message: "Fix it", priority: 2 })).body.task.id).toBe("q1");
  expect((await get("/api/queue.peek?limit=1")).status).toBe(200);
  expect((await get("/api/gate.list?all=true")).body).toEqual({ gates: [] });
  expect((await get("/api/plan.check?plan=plan.md&checks=false")).body.tasks).toHaveLength(3);
  expect((await request("/api/gate.list", { method: "POST" })).status).toBe(200);

  const write = await request("/api/queue.cancel?taskId=q1");
  expect([write.status, write.headers.get("Allow")]).toEqual([405, "POST"]);
});

test("bad input gets its cause and a fix, and nothing is done", async ({ project }) => {
  const { request, session } = appOf(project.init());
  const cases = [
    ["/api/queue.add", "{", 400, "not JSON"],
    ["/api/queue.add", "[]", 400, "not a JSON object"],
    ["/api/queue.add", '{"message":1}', 400, "Bad value for message"],
    ["/api/queue.add", '{"message":"a","priorty":1}', 400, "no field priorty"],
    ["/api/queue.add?priority=1", '{"message":"a"}', 400, "takes no query"],
    ["/api/gate.show", '{"id":"g1"}', 404, 'no gate "g1"'],
    ["/api/constructor", "{}", 404, "no POST /api/constructor"],
  ] as const;
  for (const [path, body, status, cause] of cases) {
    const response = await request(path, { method: "POST", body });
    expect([response.status, await response.json()]).toMatchObject([
      status,
      { problems: [{ message: expect.stringContaining(cause), fix: expect.any(String) }] },
    ]);
  }
  expect(session.journal.head().seq).toBe(0);
  const kinds = ["forbidden", "refused", "disabled"] as const;
  expect(kinds.map((kind) => statusOf(new InputError([], kind)))).toEqual([403, 409, 503]);
  expect(statusOf(new Error("The disk is full."))).toBe(500);
});

test("a loop that was torn down is a conflict, an unknown one is not found, and the history stays", async ({
  project,
}) => {
  const { call } = appOf(project.init());
  await call("loop.add", { name: "a", every: "1h", command: "true" });
  await call("loop.teardown", { name: "a" });
  for (const [name, more] of [["status"], ["pause"], ["resume"], ["cadence", { every: "1d" }]] as const) {
    expect(await call(`loop.${name}`, { name: "a", ...more }), name).toMatchObject({
      status: 409,
      body: { problems: [{ message: "The loop a was torn down." }] },
    });
    expect((await call(`loop.${name}`, { name: "b", ...more })).status, name).toBe(404);
  }
  expect((await call("loop.history", { name: "a" })).status).toBe(200);
});

test("status sees an edit to a runbook that had passed the lint", async ({ project }) => {
  const { call } = appOf(project.init());
  await call("loop.add", { name: "a", every: "1h", command: "true" });
  const file = ".pawl/runbooks/a.md";
  project.write({ [file]: project.read(file).replace("## Proof", "## Prose") });
  expect((await call("loop.status")).body.loops).toMatchObject([{ health: "drifted" }]);
});

test("secrets are masked in results, errors and events, and numbers stay whole", async ({ project }) => {
  const { call, request, session, clock } = appOf(project.init());
  const added = await call("queue.add", { message: `Use ${SECRET}` });
  const refused = await call("gate.show", { id: SECRET });
  session.journal.append("x", [{ type: "note", text: SECRET }], clock.now);
  const frames = readFrames(await request("/events?after=0&stream=x"));
  await frames.next();
  const { data } = (await frames.next()).value ?? {};
  for (const document of [added, refused, data]) {
    expect(JSON.stringify(document)).toContain("[masked API_KEY]");
    expect(JSON.stringify(document)).not.toContain(SECRET);
  }
  expect(data).toMatchObject({ at: clock.now, stream: "x" });
});

test("the OpenAPI document describes every route, and each of its references resolves", async ({
  project,
}) => {
  const { body: api } = await appOf(project.init()).get("/openapi.json");
  expect(api.openapi).toBe("3.1.0");
  const routes = await listRoutes();
  const ids = routes.map(
    ({ method, path }) => api.paths[path.replace(/:(\w+)/g, "{$1}")][method].operationId,
  );
  expect(new Set(ids).size).toBe(routes.length);
  expect(api.components.schemas["run.input"].required).toEqual(["plan"]);
  expect(api.paths["/api/run"].post).toMatchObject({ "x-authority": "caller", responses: { 202: {} } });
  for (const [, pointer] of JSON.stringify(api).matchAll(/"\$ref":"#\/?([^"]*)"/g))
    expect(api, pointer).toHaveProperty(["components", ...pointer.split("/").slice(1)]);
});

test("metrics follow Prometheus's text format, whatever a label holds", async ({ project }) => {
  const { call, request, session } = appOf(project.init());
  await call("queue.add", { message: "Fix it" });
  session.journal.sql("INSERT INTO queue_counts VALUES (?, 'done', 2)").run('a"b\\c\nd');
  const text = await (await request("/metrics")).text();
  expect(text).toContain('pawl_queue_tasks{queue="default",state="queued"} 1\n');
  expect(text).toContain('{queue="a\\"b\\\\c\\nd",state="done"} 2\n');
  for (const line of text.trimEnd().split("\n"))
    expect(line).toMatch(/^(# (HELP|TYPE) \w+ .+|pawl_\w+(\{.+\})? [\d.e+-]+)$/);
});

test("the event stream starts at the present, resets on a foreign id and refuses a bad one", async ({
  project,
}) => {
  const { request, session } = appOf(project.init());
  session.journal.append("x", [{ type: "old" }]);
  const live = readFrames(await request("/events"));
  expect((await live.next()).value).toMatchObject({ name: "ready", id: 1 });
  session.journal.append("x", [{ type: "new" }]);
  expect((await live.next()).value).toMatchObject({ id: 2, data: { event: { type: "new" } } });

  const foreign = readFrames(await request("/events?after=0", { headers: { "Last-Event-ID": "99" } }));
  expect((await foreign.next()).value).toMatchObject({ name: "reset", id: 2 });
  expect((await request("/events?after=-1")).status).toBe(400);
});

test("a reader that stalls holds the stream back, and misses nothing", async ({ project }) => {
  const { request, session } = appOf(project.init());
  session.journal.append("x", Array(1000).fill({ type: "note" }));
  const queries = vi.spyOn(session.journal, "sql");
  const response = await request("/events?after=0");
  await sleep(50);
  expect(queries.mock.calls.filter(([text]) => text.includes("@after")).length).toBeLessThanOrEqual(1);

  let last = -1;
  for await (const { id } of readFrames(response)) {
    expect(id).toBe(last + 1);
    last = id;
    if (id === 1000) break;
  }
});

test("event streams are limited, and a closed one frees its place", async ({ project }) => {
  const { request } = appOf(project.init());
  const open = await Promise.all(Array.from({ length: MOST_STREAMS }, () => request("/events")));
  expect((await request("/events")).status).toBe(429);
  await open[0].body?.cancel();
  await until(async () => (await request("/events")).status === 200);
});
