import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { issueCode } from "../../src/app/server/sign-in-codes.ts";
import { HOUR, MINUTE } from "../../src/core/duration.ts";
import { issuePass } from "../../src/server/credentials.ts";
import { listRoutes } from "../../src/server/list-routes.ts";
import { test } from "../support/project.ts";
import { appOf, TOKEN } from "./rig.ts";

const bearing = (token: string) => ({ headers: { Authorization: `Bearer ${token}` } });

test("every route needs the token", async ({ project }) => {
  const { send } = appOf(project.init());
  const own = ["/events", "/metrics", "/openapi.json", "/absent"].map((path) => ({ method: "get", path }));
  for (const { method, path } of [...own, ...(await listRoutes())])
    expect((await send(path, { method: method.toUpperCase() })).status, path).toBe(401);

  for (const wrong of ["", TOKEN.slice(1), `${TOKEN}0`, TOKEN.toUpperCase(), `${TOKEN} ${TOKEN}`])
    expect((await send("/api/status", bearing(wrong))).status).toBe(401);
  const inQuery = await send(`/api/status?token=${TOKEN}`);
  expect([inQuery.status, inQuery.headers.get("WWW-Authenticate")]).toEqual([401, 'Bearer realm="pawl"']);
  expect((await send("/api/status", { headers: { Authorization: `bearer ${TOKEN}` } })).status).toBe(200);
});

test("a foreign Host or Origin is refused, token or not", async ({ project }) => {
  const { request } = appOf(project.init());
  const statusWith = async (headers: Record<string, string>, path = "/api/status") =>
    (await request(path, { headers })).status;
  for (const Host of ["pages.invalid", "localhost.pages.invalid", "127.0.0.1:1@pages.invalid", ""])
    expect([await statusWith({ Host }), await statusWith({ Host }, "/")], Host).toEqual([403, 403]);
  for (const Origin of ["http://pages.invalid", "null", "http://127.0.0.1:7421", "https://127.0.0.1:7420"])
    expect(await statusWith({ Origin }), Origin).toBe(403);

  expect(await statusWith({ Origin: "http://127.0.0.1:7420" })).toBe(200);
  expect(await statusWith({ Host: "LOCALHOST:9", Origin: "http://localhost:9" })).toBe(200);
});

test("a body over the limit is refused, with or without a stated length", async ({ project }) => {
  const { request, send } = appOf(project.init());
  const body = JSON.stringify({ message: "x".repeat(1024 * 1024) });
  const stated = { "Content-Length": String(body.length) };
  expect((await request("/api/queue.add", { method: "POST", body, headers: stated })).status).toBe(413);
  expect((await request("/api/queue.add", { method: "POST", body })).status).toBe(413);
  expect((await send("/session", { method: "POST", body })).status).toBe(413);
});

test("the dashboard's files are open, under a strict policy, and no other file is", async ({ project }) => {
  const { send } = appOf(project.init());
  writeFileSync(join(project.top, "private.txt"), "private");
  const page = await send("/");
  expect(await page.text()).toBe("<h1>Pawl</h1>");
  const policy = page.headers.get("Content-Security-Policy");
  expect(policy).toMatch(/^default-src 'none'.*frame-ancestors 'none'/);
  expect(policy).not.toMatch(/unsafe|\*|http/);
  expect(page.headers.get("Cache-Control")).toBe("no-store");
  for (const path of ["/../private.txt", "/..%2Fprivate.txt", "/%2e%2e/private.txt", "/index.html%00.txt"])
    expect((await send(path)).status, path).toBe(401);
});

test("a code and a pass each expire, and a pass cannot be stretched", async ({ project }) => {
  const { send, session, clock } = appOf(project.init());
  const signIn = (code: string) => send("/session", { method: "POST", body: JSON.stringify({ code }) });
  const [early, late] = [1, 2].map(() => issueCode(session.places, clock.now).code);
  expect((await send("/session", { method: "POST" })).status).toBe(400);
  expect((await signIn("never-issued")).status).toBe(401);
  const { token: pass, expiresAt } = JSON.parse(await (await signIn(early)).text());
  clock.now += 2 * MINUTE;
  expect((await signIn(late)).status).toBe(401);

  const statusWith = async (token: string) => (await send("/api/status", bearing(token))).status;
  expect(await statusWith(pass)).toBe(200);
  expect(await statusWith(issuePass("another token", clock.now).token)).toBe(401);
  clock.now = expiresAt;
  expect(await statusWith(pass)).toBe(401);
  expect(await statusWith(pass.replace(expiresAt, expiresAt + HOUR))).toBe(401);
});
