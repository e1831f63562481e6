import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect, vi } from "vitest";
import { SILENT_HOST } from "../../src/app/host.ts";
import { serviceRecordFile } from "../../src/app/service/service-record.ts";
import { invoke } from "../../src/operations/operation.ts";
import { serviceInstall, serviceStatus, serviceUninstall } from "../../src/operations/serving/service.ts";
import { findProgram } from "../../src/process/find-program.ts";
import { PAWL, type Project, test } from "../support/project.ts";
import { SECRET, sessionOf, TOKEN } from "./rig.ts";

const ODD_NAME = `it's "a" <b> & 100%h $HOME \\ é`;
const ANALYZE = findProgram("systemd-analyze");

function oddly(project: Project) {
  project.root = join(project.top, ODD_NAME);
  return project.init();
}

test("the files hold no secret, and are all removed again", async ({ project }) => {
  const { places } = sessionOf(project.init());
  for (const [name, value] of Object.entries({ PAWL_TOKEN: TOKEN, AGENT_KEY: SECRET, OTHER_KEY: "other" }))
    vi.stubEnv(name, value);
  const call = (operation, input) =>
    invoke<unknown, Record<string, string>>(operation, input, project.root, SILENT_HOST);

  for (const manager of ["systemd", "launchd"]) {
    const installed = await call(serviceInstall, { manager, env: ["AGENT_KEY"] });
    expect(installed).toMatchObject({
      variables: ["PAWL_TOKEN", "AGENT_KEY"],
      leftOut: expect.arrayContaining(["OTHER_KEY"]),
    });
    expect(installed.file.startsWith(project.env.HOME)).toBe(true);
    expect(readFileSync(installed.file, "utf8")).not.toMatch(new RegExp(`${TOKEN}|${SECRET}`));
    expect(statSync(serviceRecordFile(places)).mode & 0o077).toBe(0);

    writeFileSync(serviceRecordFile(places), JSON.stringify({ programs: [join(project.top, "old-node")] }));
    expect(await call(serviceStatus, { manager })).toMatchObject({
      isInstalled: true,
      server: "stopped",
      next: ["pawl service install"],
    });

    const link = join(dirname(installed.file), "default.target.wants", basename(installed.file));
    mkdirSync(dirname(link));
    if (manager === "systemd") symlinkSync(installed.file, link);
    expect((await call(serviceUninstall, { manager })).wasInstalled).toBe(true);
    expect([installed.file, serviceRecordFile(places)].filter(existsSync)).toEqual([]);
    expect(() => rmSync(link)).toThrow("ENOENT");
    expect((await call(serviceUninstall, { manager })).wasInstalled).toBe(false);
  }
});

test("a variable that is unset, given with its value or unwritable is refused", async ({ project }) => {
  sessionOf(project.init());
  const install = (input: object) => invoke(serviceInstall, input, project.root, SILENT_HOST);
  await expect(install({ env: ["NEVER_SET"] })).rejects.toThrow("NEVER_SET is not set");
  await expect(install({ env: ["KEY=value"] })).rejects.toThrow("Give only the name");
  vi.stubEnv("TZ", "UTC\nExecStartPre=/bin/false");
  await expect(install({})).rejects.toThrow("control character");
  expect(existsSync(join(project.env.HOME, ".config"))).toBe(false);
});

test.skipIf(ANALYZE === undefined)("systemd reads the unit as it was meant", async ({ project }) => {
  oddly(project).env.TZ = ODD_NAME;
  const { file } = await project.json("service", "install", "--manager", "systemd");
  const env = { ...project.env, XDG_RUNTIME_DIR: project.out, SYSTEMD_LOG_LEVEL: "debug" };
  const { status, stdout, stderr } = spawnSync(String(ANALYZE), ["--user", "--man=no", "verify", file], {
    env,
    encoding: "utf8",
  });
  expect(status).toBe(0);
  expect(stderr).not.toContain(`${file}:`);
  expect(stdout).toContain(`Environment: TZ=${ODD_NAME}\n`);
  // It shows the command as a shell would take it, with `$$` still to be made `$` at the start.
  const shown = /Command Line: (.*)/.exec(stdout)?.[1];
  const words = execFileSync("/bin/sh", ["-c", `printf '%s\\n' ${shown}`], { encoding: "utf8" });
  expect(words.replaceAll("$$", () => "$")).toContain(`${PAWL}\nserve\n--root\n${project.root}\n`);
});

test("the launchd file's command starts a server that has the kept token", async ({ project }) => {
  oddly(project);
  const args = ["service", "install", "--manager", "launchd", "--json"];
  const { file } = JSON.parse((await project.start(args, { env: { PAWL_TOKEN: TOKEN } }).ended).stdout);
  const plist = readFileSync(file, "utf8");
  const decode = (text: string) =>
    text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
  expect(plist).not.toMatch(/&(?!amp;|lt;|gt;)/);
  const [, list = "", variables = ""] = /<array>(.*)<\/array>.*?<dict>(.*?)<\/dict>/s.exec(plist) ?? [];
  const [program, ...words] = [...list.matchAll(/<string>([^<]*)</g)].map(([, word]) => decode(word));
  const env = Object.fromEntries(
    [...variables.matchAll(/<key>(\w+)<\/key><string>([^<]*)</g)].map(([, name, value]) => [
      name,
      decode(value),
    ]),
  );

  await once(spawn(program, words, { cwd: "/", env: { HOME: project.env.HOME, ...env } }).stdout, "data");
  const status = await project.json("service", "status", "--manager", "launchd");
  expect(status).toMatchObject({ isInstalled: true, server: "running", next: [] });
  expect(
    (await fetch(`${status.url}/api/status`, { headers: { Authorization: `Bearer ${TOKEN}` } })).status,
  ).toBe(200);
});
