import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { Session } from "../../src/app/session.ts";
import { createMask } from "../../src/core/secrets.ts";
import { createApp } from "../../src/server/create-app.ts";
import type { Project } from "../support/project.ts";
import { clientOf } from "../support/server.ts";

export const TOKEN = "test-token-0123456789";
export const SECRET = "sk-live-0123456789abcdef";

/** The project's session in this process, with the project's home in place of the machine's. */
export function sessionOf(project: Project) {
  for (const name of ["HOME", "PAWL_HOME", "PATH", "OUT"]) vi.stubEnv(name, project.env[name]);
  vi.stubEnv("XDG_CONFIG_HOME", undefined);
  const session = new Session(project.root);
  session.createJournal();
  onTestFinished(() => {
    session.close();
    vi.unstubAllEnvs();
  });
  return session;
}

/** The real app with no socket, under a clock that only the test moves. */
export function appOf(project: Project) {
  const session = sessionOf(project);
  const web = join(project.top, "web");
  mkdirSync(web);
  writeFileSync(join(web, "index.html"), "<h1>Pawl</h1>");
  const clock = { now: 1_700_000_000_000 };
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const log: string[] = [];
  const mask = createMask({ API_KEY: SECRET, PIN_KEY: "1700000000000" });
  const app = createApp(
    {
      session,
      token: TOKEN,
      mask,
      now: () => clock.now,
      stopping: stop.signal,
      log: (line) => log.push(line),
    },
    web,
  );
  /** With no token. */
  const send = async (path: string, init: RequestInit = {}) =>
    app.request(path, { ...init, headers: { Host: "127.0.0.1:7420", ...init.headers } });
  return { ...clientOf(send, TOKEN), send, session, clock, log };
}
