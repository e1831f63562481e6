import { expect } from "vitest";
import { planOf, test } from "../../support/project.ts";
import { rigOf, statuses } from "./rig.ts";

test("a window takes no flag under which its plan could not be proved", async ({ project }) => {
  const rig = rigOf(project, "Run this plan.", { "plan.md": planOf(2) });
  const open = (flags = {}) => rig.open({ check: ["true"], ...flags });
  await expect(open({ only: ["1"] })).rejects.toThrow("whole plan");
  await expect(open({ from: "2" })).rejects.toThrow("whole plan");
  await expect(open({ hold: true })).rejects.toThrow("must land");
  await expect(open({ land: "pr" })).rejects.toThrow("pull request");
  project.write({ ".pawl/config.yaml": "land: pr\n" });
  await expect(open()).rejects.toThrow("pull request");
  expect((await open({ land: "local" })).state).toBe("active_start");
});

test("a command that cannot run is blocked, which is told once however often it is tried", async ({
  project,
}) => {
  const rig = rigOf(project, "At start, the runner must run `sh ready.sh`. <!-- pawl: id=ready -->", {
    "ready.sh": "exit 126\n",
  });
  await rig.open();
  const retry = () => rig.call("window.evidence", { instance: "ready" });
  expect((await retry()).instance).toMatchObject({
    status: "blocked",
    reason: expect.stringContaining("126"),
  });
  // What a tick sees while the next try is under way.
  rig.sql("UPDATE window_instances SET record = json_remove(record, '$.lastTry.fault')");
  expect(statuses(await rig.after("1s"))).toEqual(["pending"]);
  const told = (view) => rig.log(view).match(/needs attention|is mended/g);
  expect(told(await retry())).toEqual(["needs attention"]);
  project.commit({ "ready.sh": "true\n" });
  expect(told(await retry())).toEqual(["needs attention", "is mended"]);
});
