import { expect, vi } from "vitest";
import type { Host } from "../../src/app/host.ts";
import { loopAdd } from "../../src/operations/loops/add-loop.ts";
import { invoke } from "../../src/operations/operation.ts";
import { test } from "../support/project.ts";

test("bad registrations are refused with their cause, and leave nothing behind", async ({ project }) => {
  project.init({ ".pawl/runbooks/kept.md": "---\ntimeout: 1m\n---\n" });
  vi.stubEnv("PAWL_HOME", project.env.PAWL_HOME);
  vi.stubEnv("DEPLOY_TOKEN", "a-long-secret-value");
  const cases = [
    [{ name: "../up" }, "not a loop's name"],
    [{ command: undefined }, "exactly one body"],
    [{ queue: "work" }, "exactly one body"],
    [{ command: undefined, plan: "none.md" }, "no such file"],
    [{ model: "large" }, "with no agent"],
    [{ command: "deploy a-long-secret-value" }, "holds the value of DEPLOY_TOKEN"],
    [{ ping: "ftp://host" }, "neither an address"],
    [{ notify: ["nobody"] }, "No sink"],
    [{ overlap: "parallel" }, "overlap"],
    [{ timeout: "8d" }, "over 7d"],
    [{ name: "kept", timeout: "2m" }, "another timeout"],
  ] as const;
  for (const [change, cause] of cases) {
    const input = { name: "a", every: "1h", command: "true", ...change };
    await expect(invoke(loopAdd, input, project.root, {} as Host)).rejects.toThrow(cause);
  }
  vi.unstubAllEnvs();
  expect([project.has(".git/pawl/journal.db"), project.git("status", "--short")]).toEqual([false, ""]);
});
