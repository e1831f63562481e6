import { describe, expect } from "vitest";
import { AWAIT, type Project, test, until, WRITE } from "../../support/project.ts";
import { startServer } from "../../support/server.ts";

/** A queue that lands its work and tells a sink, scheduled after its manual tick, with one task waiting. */
async function scheduleQueue(project: Project, agent: string) {
  const config = {
    agent: { name: "command", command: `${AWAIT}; echo "$PAWL_TASK_ID" >> "$OUT/calls"; ${agent}` },
    checks: ["true"],
    queues: { default: { land: true } },
    sinks: { chat: { type: "command", command: 'cat >> "$OUT/chat"; echo >> "$OUT/chat"' } },
    notify: ["chat"],
  };
  project.init({ ".pawl/config.yaml": JSON.stringify(config) });
  const pace = ["--adaptive", "--every", "100ms", "--max", "2s"];
  expect((await project.pawl("loop", "add", "work", "--queue", "default", ...pace)).code).toBe(0);
  expect((await project.json("loop", "run", "work")).outcome).toBe("nothing-needed");
  await project.pawl("queue", "add", "--message", "Write it");
  return () => project.lines("chat").filter((line) => line.includes("has drained")).length;
}

describe.concurrent("a scheduled queue", () => {
  test("is worked by the server, in a child that outlives it", async ({ project }) => {
    const countDrained = await scheduleQueue(project, `await go; ${WRITE}`);
    const first = await startServer(project);
    await until(() => project.lines("calls").length > 0);
    expect((await first.stop()).code).toBe(0);
    await startServer(project);
    project.release("go");
    await until(countDrained);
    expect([project.lines("calls"), project.landed()]).toEqual([["q1"], ["q1"]]);
  });

  test("is stopped with the tick that started it, which says so", async ({ project }) => {
    await scheduleQueue(project, "sleep 600");
    await until(async () => {
      const tick = project.start(["tick", "--json"]);
      await until(() => project.sleepers().length > 0 || tick.child.exitCode !== null);
      if (tick.child.exitCode !== null) return false;
      const { code, stdout } = await tick.kill("SIGTERM");
      expect([code, JSON.parse(stdout).outcome, project.sleepers()]).toEqual([1, "interrupted", []]);
      return true;
    });
  });

  test("is worked once by ticks that overlap", async ({ project }) => {
    const countDrained = await scheduleQueue(project, WRITE);
    await until(async () => {
      const ticks = await Promise.all([project.pawl("tick"), project.pawl("tick")]);
      expect(ticks).toMatchObject([{ code: 0 }, { code: 0 }]);
      return project.lines("calls").length > 0;
    });
    expect([project.lines("calls"), project.landed(), countDrained()]).toEqual([["q1"], ["q1"], 1]);
  });
});
