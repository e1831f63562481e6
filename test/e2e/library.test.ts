import { execFile } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { describe, expect } from "vitest";
import { type Project, planOf, test, WRITE } from "../support/project.ts";

const PACKAGE = fileURLToPath(new URL("../..", import.meta.url));

/** Writes a program beside the repository, with Pawl among its dependencies. */
function writeProgram(project: Project, files: Record<string, string>) {
  const folder = join(project.top, "program");
  mkdirSync(join(folder, "node_modules"), { recursive: true });
  symlinkSync(PACKAGE, join(folder, "node_modules/pawl"));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

async function runProgram(project: Project, main: string, { files = {}, env = {} } = {}) {
  const folder = writeProgram(project, { ...files, "main.mjs": main });
  const options = { cwd: project.root, env: { ...project.env, ...env } };
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [join(folder, "main.mjs")], options);
  expect(stderr).toBe("");
  return JSON.parse(stdout);
}

describe.concurrent("the library", () => {
  test("runs a plan with a module as the agent, and tries a failing sink again", async ({ project }) => {
    project.init({ "plan.md": planOf([{}, { needs: "Task 1" }]) });
    const agent = `
      import { writeFileSync } from "node:fs";
      export default async ({ workspace, task, number, prompt, checkpoint }) => {
        setInterval(() => {}, 1000);
        if (task === "2" && number === 1) throw new Error("Bad luck");
        writeFileSync(workspace + "/" + task + ".txt", String(prompt.includes("Write file " + task)));
        checkpoint("Written");
        return { commitSubject: "Add " + task, costUsd: 0.25 };
      };`;
    const main = `
      import { checkPlan, listRuns, runPlan } from "pawl";
      const [tries, events, notes] = [[], [], []];
      const run = await runPlan({
        plan: "plan.md",
        agent: { module: import.meta.resolve("./it's an agent.mjs") },
        sinks: { mine(notice) { if (notice.kind === "ending" && tries.push(notice) === 1) throw new Error("Down"); } },
        async onEvent(event) { events.push(event); if (event.type === "run.start") throw new Error("My bug"); },
        onNote: (line) => notes.push(line),
      });
      const plan = await checkPlan({ plan: "plan.md" });
      console.log(JSON.stringify({ run, tries, events, notes, plan, runs: await listRuns() }));`;
    // As under a git hook.
    const env = { GIT_DIR: join(project.top, "elsewhere"), GIT_INDEX_FILE: join(project.top, "index") };
    const files = { "it's an agent.mjs": agent };
    const { run, tries, events, notes, plan, runs } = await runProgram(project, main, { files, env });

    expect(run).toMatchObject({
      outcome: "success",
      costUsd: 0.5,
      tasks: [{ attempts: 1 }, { attempts: 2 }],
    });
    expect([project.git("log", "-2", "--format=%s"), project.read("2.txt")]).toEqual([
      "Add 2\nAdd 1",
      "true",
    ]);
    expect(tries).toMatchObject([{ mayRepeat: false }, { id: tries[0].id, mayRepeat: true }]);
    expect(events).toContainEqual(expect.objectContaining({ type: "attempt.checkpoint", task: "1" }));
    expect(notes).toContain("warning: onEvent threw: My bug");
    expect([plan.tasks[1].dependsOn, runs[0].id]).toEqual([["1"], run.id]);
    expect((await project.pawl("logs", "2")).stdout).toContain("Bad luck");
  });

  test("stops at the caller's signal, resumes, and refuses bad input", async ({ project }) => {
    project.init({ "plan.md": planOf(1) });
    const main = `
      import { getEventListeners } from "node:events";
      import { InputError, runPlan } from "pawl";
      const controller = new AbortController();
      const stopped = await runPlan({
        plan: "plan.md",
        agent: { command: "sleep 600" },
        signal: controller.signal,
        onEvent: ({ type }) => type === "attempt.started" && controller.abort(),
      });
      const { signal } = new AbortController();
      const resumed = await runPlan({ plan: "plan.md", signal, agent: { command: ${JSON.stringify(WRITE)} } });
      const refusals = [];
      for (const bad of [{ jobs: 0 }, { budjet: 1 }, { agent() {} }, { agent: { module: "none.mjs" } }])
        await runPlan({ plan: "plan.md", ...bad }).catch((e) => refusals.push(e instanceof InputError && e.message));
      console.log(JSON.stringify([stopped.outcome, resumed.outcome, getEventListeners(signal, "abort"), ...refusals]));`;

    expect(await runProgram(project, main)).toEqual([
      "interrupted",
      "success",
      [],
      expect.stringContaining("Bad value for jobs"),
      expect.stringContaining('no option "budjet"'),
      expect.stringContaining("default export"),
      expect.stringContaining("no such agent module"),
    ]);
    expect(project.sleepers()).toEqual([]);
  });

  test("has types that need no other package", async ({ project }) => {
    const use = `
      import { type Agent, runPlan } from "pawl";
      export const agent: Agent = ({ checkpoint }) => checkpoint("Half way");
      export const commit: string | null | undefined = (await runPlan({ plan: "plan.md" })).tasks[0]?.commit;
      await runPlan({ plan: "plan.md", jobs: "many" });`;
    const folder = writeProgram(project, { "use.mts": use });
    const flags = ["--noEmit", "--strict", "--module", "nodenext", "--skipDefaultLibCheck", "use.mts"];
    const tsc = join(PACKAGE, "node_modules/typescript/bin/tsc");
    const { stdout } = await promisify(execFile)(process.execPath, [tsc, ...flags], { cwd: folder }).catch(
      (e) => e,
    );
    expect(stdout.trim()).toMatch(/^use\.mts\(5,\d+\): error TS2322: [^\n]*$/);
  });
});
