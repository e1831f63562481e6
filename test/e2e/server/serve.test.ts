import { once } from "node:events";
import { existsSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect } from "vitest";
import { schedulerLockFile } from "../../../src/app/scheduler/scheduler-state.ts";
import { listeningLockFile, writeAddress } from "../../../src/app/server/server-address.ts";
import { placesOf } from "../../../src/config/places.ts";
import { tryLock, withLock } from "../../../src/journal/lock.ts";
import { listFolder } from "../../../src/process/files.ts";
import { AWAIT, PAWL, planOf, test, until, WRITE } from "../../support/project.ts";
import { readFrames, startServer } from "../../support/server.ts";

describe.concurrent("pawl serve", () => {
  test("a run started over HTTP outlives a killed server, and its events resume on the next", async ({
    project,
  }) => {
    project.init({ "plan.md": planOf(1) });
    const first = await startServer(project, { flags: [] });
    const refused = await first.call("run", { plan: "absent.md", agentCommand: WRITE });
    expect(refused).toMatchObject({ status: 400, body: { problems: [{ file: "absent.md" }] } });

    const begun = await first.call("run", {
      plan: "plan.md",
      agentCommand: `${AWAIT}; echo hello; await go; ${WRITE}`,
    });
    expect(begun).toMatchObject({ status: 202, body: { state: "begun" } });
    expect((await first.get(`/api/status?run=${begun.body.run}`)).body.runs[0].id).toBe(begun.body.run);
    const seen: number[] = [];
    for await (const { name, id, data } of readFrames(await first.request("/events?after=0"))) {
      if (name === undefined) seen.push(id);
      if (data.event?.type === "attempt.started") break;
    }
    await first.kill();
    project.release("go");

    const second = await startServer(project, { flags: [] });
    expect(second.token).toBe(first.token);
    const resumed = await second.request("/events", { headers: { "Last-Event-ID": String(seen.at(-1)) } });
    for await (const { name, id, data } of readFrames(resumed)) {
      if (name === undefined) seen.push(id);
      if (data.event?.type === "run.done") break;
    }
    expect(seen).toEqual(seen.map((_id, index) => index + 1));
    expect(project.landed()).toEqual(["1"]);

    const transcript = await second.request("/api/logs?task=1", { headers: { Accept: "text/plain" } });
    expect(await transcript.text()).toContain("hello\n");
    // The process that replays the journal is not the server, so it has a log of its own.
    rmSync(join(project.root, ".git/pawl/logs"), { recursive: true });
    expect(await second.get("/api/journal.verify")).toMatchObject({ status: 200, body: { ok: true } });
    expect(existsSync(join(project.root, ".git/pawl/logs"))).toBe(true);
    const metrics = await (await second.request("/metrics")).text();
    expect(metrics).toContain('pawl_runs{outcome="success"} 1\n');
    expect(metrics).toContain('pawl_tasks{state="landed"} 1\n');
  });

  test("is the only one of its repository, keeps its token private, and stops in order", async ({
    project,
  }) => {
    project.init();
    const server = await startServer(project);
    expect(server.tokenFile.startsWith(join(project.top, "pawl", "operator"))).toBe(true);
    expect(statSync(server.tokenFile).mode & 0o077).toBe(0);
    const second = await project.pawl("serve");
    expect(second).toMatchObject({ code: 2, stderr: expect.stringContaining(`already, at ${server.url}`) });
    expect((await project.json("tick")).outcome).toBe("left-to-server");
    expect((await server.get("/api/scheduler.status")).body).toMatchObject({
      isBeating: true,
      url: server.url,
    });

    const frames = readFrames(await server.request("/events"));
    await frames.next();
    const stopped = await server.stop();
    expect(stopped.code).toBe(0);
    expect((await frames.next()).done).toBe(true);
    expect(stopped.stdout + stopped.stderr).not.toContain(server.token);
    expect((await project.json("tick")).outcome).toBe("idle");
  });

  test("takes PAWL_TOKEN, and stops when its journal is moved away", async ({ project }) => {
    project.init();
    const server = await startServer(project, { env: { PAWL_TOKEN: "given-token-1" } });
    expect(server.tokenFile).toBeUndefined();
    expect((await server.get("/api/status")).status).toBe(200);

    renameSync(join(project.root, ".git/pawl"), join(project.top, "aside"));
    expect(await server.ended).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("journal was moved"),
    });
  });

  test("refuses a port that is taken or bad, and a token that cannot be sent", async ({ project }) => {
    project.init();
    const holder = createServer().listen(0, "127.0.0.1");
    await once(holder, "listening");
    const { port } = holder.address() as { port: number };
    const [taken, bad, token] = await Promise.all([
      project.pawl("ui", "--no-open", "--port", String(port)).finally(() => holder.close()),
      project.pawl("serve", "--port", "70000"),
      project.start(["serve"], { env: { PAWL_TOKEN: "two words" } }).ended,
    ]);
    expect(taken).toMatchObject({ code: 1, stderr: expect.stringContaining(`Port ${port} is in use`) });
    expect(bad).toMatchObject({ code: 2, stderr: expect.stringContaining("Bad value for port") });
    expect(token).toMatchObject({ code: 2, stderr: expect.stringContaining("PAWL_TOKEN cannot be sent") });
  });

  test("is refused from inside an attempt, as are tick and ui", async ({ project }) => {
    project.init({ "plan.md": planOf(1) });
    const pawl = `"${process.execPath}" "${PAWL}"`;
    const tries = `for c in serve tick "ui --no-open"; do ${pawl} $c 2>> "$OUT/said" & done; wait`;
    await project.run(`${tries}; ${WRITE}`);
    expect(project.lines("said").filter((line) => line.includes("Only the operator may"))).toHaveLength(3);
    expect(existsSync(join(project.root, ".git/pawl/server.json"))).toBe(false);
  });
});

test("pawl ui starts a server, and hands the browser a code that works once", async ({ project }) => {
  project.init();
  const browser = join(project.top, "browser");
  writeFileSync(browser, '#!/bin/sh\necho "$1 $PAWL_TOKEN" >> "$OUT/opened"\n', { mode: 0o755 });
  const env = { BROWSER: browser, PAWL_TOKEN: "given-token-1" };
  const opened = JSON.parse((await project.start(["ui", "--json"], { env }).ended).stdout);
  expect(opened.isNewServer).toBe(true);
  expect(await until(() => project.lines("opened")[0])).toBe(opened.url);
  expect(opened.url + readFileSync(`/proc/${opened.pid}/cmdline`, "utf8")).not.toContain(env.PAWL_TOKEN);

  // This one does not know the token.
  const again = await project.json("ui", "--no-open");
  expect(again).toMatchObject({ isNewServer: false, pid: opened.pid });
  const { origin, hash } = new URL(again.url);
  const signIn = () =>
    fetch(`${origin}/session`, {
      method: "POST",
      body: JSON.stringify({ code: hash.slice("#code=".length) }),
    });
  const { token } = JSON.parse(await (await signIn()).text());
  expect(token).not.toContain(env.PAWL_TOKEN);
  expect(
    (await fetch(`${origin}/api/status`, { headers: { Authorization: `Bearer ${token}` } })).status,
  ).toBe(200);
  expect((await signIn()).status).toBe(401);
});

test("pawl ui waits for a server that another is still starting", async ({ project }) => {
  const places = placesOf(join(project.init().root, ".git"));
  const starting = tryLock(schedulerLockFile(places));
  const ui = project.start(["ui", "--no-open", "--json"]);
  const logs = join(places.state, "logs");
  const hasGivenWay = (name) => readFileSync(join(logs, name), "utf8").includes("has a server already");
  await until(() => listFolder(logs).some(hasGivenWay) && project.processes().length <= 1);
  // Time enough to give up, if it were going to.
  await sleep(300);

  writeAddress(places, { url: "http://127.0.0.1:1", port: 1, pid: process.pid });
  const { stdout } = await withLock(listeningLockFile(places), () => ui.ended);
  starting?.release();
  expect(JSON.parse(stdout)).toMatchObject({ isNewServer: false, pid: process.pid });
});
