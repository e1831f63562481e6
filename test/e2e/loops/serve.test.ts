import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { processTable } from "../../../src/process/process-table.ts";
import { test, until } from "../../support/project.ts";
import { startServer } from "../../support/server.ts";
import { report } from "./support.ts";

test("a real scheduler gives all six outcomes, and records a runner that is killed", async ({ project }) => {
  const script = `case $PAWL_TICK in
    3) ${report({ candidates: ["Fix the checkout"] })};;
    4) ${report({ changed: "Rotated the logs" })};;
    5) exit 1;;
    6) sleep 600;;
    7) ${report({ question: "May I deploy?" })};;
  esac`;
  project.init({ ".pawl/runbooks/old.md": "---\nretireAfter: 1ms\n---\n" });
  const { call, stop } = await startServer(project);
  const loops = { busy: { command: script, check: ["true"] }, old: { command: "true" } };
  for (const [name, body] of Object.entries(loops)) {
    await call("loop.add", { name, every: "100ms", ...body });
    await project.pawl("loop", "run", name);
  }
  // Both loops tick on for as long as this test takes, so ticks are picked by number.
  const readTick = (name: string, number: number) =>
    until(async () => {
      const { ticks } = (await call("loop.history", { name, limit: 100_000 })).body;
      return ticks.find(({ tick }) => tick === number);
    });
  const obsolete = await readTick("old", 2);
  await call("loop.pause", { name: "old" });

  // The command's shell is the supervisor's child, and the supervisor is the runner's.
  const [sleeper] = await until(() => project.sleepers().length > 0 && project.sleepers());
  const runner = findRunner(sleeper);
  expect(project.processes()).toContain(runner);
  process.kill(runner, "SIGKILL");
  await readTick("busy", 7);
  await call("loop.pause", { name: "busy" });

  const ticks = [...(await Promise.all([2, 3, 4, 5, 6, 7].map((tick) => readTick("busy", tick)))), obsolete];
  expect(ticks.filter(({ slot }) => slot === undefined)).toEqual([]);
  expect(ticks).toMatchObject([
    { outcome: "nothing-needed" },
    { outcome: "candidate-proposed" },
    { outcome: "change-proved" },
    { outcome: "recovery-required", summary: expect.stringContaining("exit code 1") },
    { outcome: "recovery-required", summary: expect.stringMatching(/runner died.*filed #/) },
    { outcome: "approval-requested" },
    { outcome: "policy-obsolete" },
  ]);
  expect((await call("loop.status")).body.isSchedulerAlive).toBe(true);
  await stop();
});

function findRunner(pid: number): number {
  const parent = processTable.facts(pid)?.parent;
  if (parent === undefined) throw new Error("The command has no supervisor.");
  return readFileSync(`/proc/${pid}/cmdline`, "utf8").includes("supervisor.js") ? parent : findRunner(parent);
}
