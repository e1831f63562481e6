import { expect, vi } from "vitest";
import { SILENT_HOST } from "../../src/app/host.ts";
import type { Session } from "../../src/app/session.ts";
import { placesOf } from "../../src/config/places.ts";
import { endTick } from "../../src/loops/tick/end-tick.ts";
import { loopAdd } from "../../src/operations/loops/add-loop.ts";
import { loopHistory } from "../../src/operations/loops/inspect-loops.ts";
import { invoke } from "../../src/operations/operation.ts";
import { test } from "../support/project.ts";
import { Rig } from "./rig.ts";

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
    await expect(invoke(loopAdd, input, project.root, SILENT_HOST)).rejects.toThrow(cause);
  }
  vi.unstubAllEnvs();
  expect([project.has(".git/pawl/journal.db"), project.git("status", "--short")]).toEqual([false, ""]);
});

test("a dead runner's tick is listed once, also when it is recorded during the reading", ({ project }) => {
  const rig = new Rig().add();
  const { journal } = rig;
  journal.append("loop:a", [{ type: "loop.started", tick: 1, timeoutMs: 1 }], rig.time);
  const session = { journal, places: placesOf(project.out) } as Session;
  const read = () => loopHistory.run({ name: "a", limit: 10 }, session, SILENT_HOST);
  expect(read()).toMatchObject({ ticks: [{ tick: 1, summary: expect.stringContaining("runner died") }] });

  const sql = journal.sql.bind(journal);
  vi.spyOn(journal, "sql").mockImplementation((text) => {
    const ending = { outcome: "recovery-required", summary: "Recorded.", refs: [], evidence: [] } as const;
    if (text.includes("FROM loop_ticks"))
      endTick(rig.station("a"), { ...ending, pulse: "failed" }, [], "dead");
    return sql(text);
  });
  expect(read()).toMatchObject({ ticks: [{ tick: 1, summary: "Recorded." }] });
});
