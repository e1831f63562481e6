import { spawnSync } from "node:child_process";
import { expect } from "vitest";
import { test } from "../support/project.ts";

test("the demo lands its plan through a conflict, a hang and a false claim of success", ({ project }) => {
  const env = { ...project.env, TMPDIR: project.out };
  const { status, stdout, stderr } = spawnSync(process.execPath, ["examples/demo/run-demo.mjs"], {
    env,
    encoding: "utf8",
  });

  expect([status, stdout]).toEqual([0, expect.stringContaining("success: 4 of 4 tasks landed")]);
  for (const failure of ["conflict", "agent-idle", "no-change"]) expect(stderr).toContain(`, for ${failure}`);
});
