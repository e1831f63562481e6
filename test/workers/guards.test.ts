import { cpSync, existsSync, mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { describe, expect, vi } from "vitest";
import { checkCommit } from "../../src/app/runs/check-commit.ts";
import { Session } from "../../src/app/session.ts";
import { PAWL, planOf, test, until, WRITE } from "../support/project.ts";
import { findFreePort } from "../support/temporal.mjs";

const MODULES = fileURLToPath(new URL("../../node_modules", import.meta.url));

const refusal = (words: string) => ({ code: 2, stderr: expect.stringContaining(words) });

/** A repository with a remote, and the flags for a server that is not there. */
async function prepare(project, files = {}) {
  project.init({ "plan.md": planOf(1), ...files });
  project.git("remote", "add", "origin", project.root);
  return ["--temporal", `127.0.0.1:${await findFreePort()}`];
}

describe.concurrent("with no Temporal server", () => {
  test("bad input is refused before anything is sent", async ({ project }) => {
    const temporal = await prepare(project);
    project.git("remote", "add", "gone", join(project.top, "gone.git"));
    project.env.DEPLOY_TOKEN = "hunter2-hunter2";
    const results = await Promise.all([
      project.pawl("worker"),
      project.pawl("worker", "--temporal", "http://127.0.0.1:7233"),
      project.pawl("worker", ...temporal, "--git-remote", "gone"),
      project.run(WRITE, "--label", "gpu"),
      project.run(WRITE, ...temporal, "--git-remote", "upstream"),
      project.run("deploy --token hunter2-hunter2", ...temporal),
      project.run(WRITE, ...temporal),
    ]);
    const causes = [
      ...["none is named", "no scheme", "gone cannot be reached", "Add --temporal", "none named upstream"],
      ...["holds the value of DEPLOY_TOKEN", "ECONNREFUSED"],
    ];
    expect(results).toMatchObject(causes.map(refusal));
    expect(project.git("for-each-ref", "refs/pawl")).toBe("");
  });

  test("a library user's agent module is refused, as workers lack the file", async ({ project }) => {
    const [, address] = await prepare(project, { "agent.mjs": "export default () => {};" });
    project.write({
      ".pawl/config.yaml": `temporal: ${address}\n`,
      "main.mjs": `import { runPlan } from "${pathToFileURL(join(dirname(PAWL), "library.js"))}";
        await runPlan({ plan: "plan.md", agent: { module: "agent.mjs" } }).catch((error) => console.log(error.message));`,
    });
    expect(project.sh("node main.mjs")).toContain("workers cannot run it");
  });

  test("a duty's or a requirement's command that holds a secret is not sent", async ({
    project,
    onTestFinished,
  }) => {
    const [, address] = await prepare(project);
    vi.stubEnv("DEPLOY_TOKEN", "hunter2-hunter2");
    onTestFinished(() => void vi.unstubAllEnvs());
    const choices = { config: { temporal: { address } } };
    const order = {
      stream: "a",
      purpose: "duty",
      commit: project.head(),
      checks: [{ command: "deploy hunter2-hunter2" }],
    };
    const checking = checkCommit(new Session(project.root), choices, order, AbortSignal.abort(), () => {});
    await expect(checking).rejects.toThrow("holds the value of DEPLOY_TOKEN");
  });

  test("status says that no worker is known, and is silent where Temporal plays no part", async ({
    project,
  }) => {
    const [, address] = await prepare(project, { ".pawl/config.yaml": "# temporal: 127.0.0.1:7233\n" });
    expect(await project.json("status")).toEqual({ runs: [] });
    project.write({ ".pawl/config.yaml": `temporal: ${address}\n` });
    expect(await project.pawl("status")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("No worker is known"),
    });
  });

  test("an attempt that is open on this machine is not sent to workers", async ({ project }) => {
    const temporal = await prepare(project);
    const started = project.startRun("await never");
    await until(() => project.lines("calls").length === 1);
    await started.kill();
    expect(await project.run(WRITE, ...temporal)).toMatchObject(refusal("still open on this machine"));
  });

  test("a global install names the command for the SDK, and finds it beside itself", async ({ project }) => {
    const temporal = await prepare(project);
    const modules = join(project.top, "lib/node_modules");
    mkdirSync(modules, { recursive: true });
    cpSync(dirname(PAWL), join(modules, "pawl/dist"), {
      recursive: true,
      filter: (file) => !file.includes(".cache"),
    });
    for (const name of ["better-sqlite3", "better-sqlite3-node20"].filter((each) =>
      existsSync(join(MODULES, each)),
    ))
      symlinkSync(join(MODULES, name), join(modules, name));
    const worker = () =>
      project.sh(`node ${modules}/pawl/dist/pawl.js worker ${temporal.join(" ")} 2>&1 || echo $?`);

    expect(worker()).toMatch(/npm install --global @temporalio\/client@1.28 @temporalio\/worker@1.28.*\n2$/);
    symlinkSync(join(MODULES, "@temporalio"), join(modules, "@temporalio"));
    expect(worker()).toContain("ECONNREFUSED");
  });
});
