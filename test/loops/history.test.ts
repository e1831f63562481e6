import { expect, vi } from "vitest";
import { SILENT_HOST } from "../../src/app/host.ts";
import type { Session } from "../../src/app/session.ts";
import { placesOf } from "../../src/config/places.ts";
import { endTick } from "../../src/loops/tick/end-tick.ts";
import { loopHistory } from "../../src/operations/loops/inspect-loops.ts";
import { test } from "../support/project.ts";
import { Rig } from "./rig.ts";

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
