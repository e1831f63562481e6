import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { processTable } from "../../../src/process/process-table.ts";
import { test, until } from "../../support/project.ts";
import { readFrames, startServer } from "../../support/server.ts";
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
  const { call, request, stop } = await startServer(project);
  const loops = { busy: { command: script, check: ["true"] }, old: { command: "true" } };
  for (const [name, body] of Object.entries(loops)) {
    await call("loop.add", { name, every: "100ms", ...body });
    await project.pawl("loop", "run", name);
  }
  // A loop ticks on until it is paused, however long that takes, so its ticks are picked by number.
  async function readTicks(name: string, last: number) {
    let ended = 0;
    for await (const { data } of readFrames(await request(`/events?after=0&stream=loop:${name}`)))
      if (data.event?.type === "loop.ended" && ++ended === last) break;
    await call("loop.pause", { name });
    const { ticks } = (await call("loop.history", { name, limit: 100_000 })).body;
    return ticks.reverse().slice(1, last);
  }
  const obsolete = await readTicks("old", 2);

  // The command's shell is the supervisor's child, and the supervisor is the runner's.
  const [sleeper] = await until(() => project.sleepers().length > 0 && project.sleepers());
  const runner = findRunner(sleeper);
  expect(project.processes()).toContain(runner);
  process.kill(runner, "SIGKILL");

  const ticks = [...(await readTicks("busy", 7)), ...obsolete];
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
