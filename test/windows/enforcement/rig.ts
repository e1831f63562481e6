import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { openJournal } from "../../../src/app/session.ts";
import { enforce } from "../../../src/windows/enforcement/enforce.ts";
import type { GuardDecision, InstanceFacts } from "../../../src/windows/enforcement/enforcement.ts";
import { graduate, recordShadow } from "../../../src/windows/enforcement/graduate.ts";
import { imagineFacts } from "../../../src/windows/enforcement/ideal-facts.ts";
import { recordSimulation, simulateCharter } from "../../../src/windows/enforcement/simulate-charter.ts";
import { simulateWindow } from "../../../src/windows/enforcement/simulate-window.ts";
import { evaluate } from "../../../src/windows/ledger/evaluate.ts";
import { decideOnAction } from "../../../src/windows/ledger/guard-action.ts";
import { compile, NOON } from "../charter/compile.ts";

export const { charter } = compile("I approve before close. Report every 12 hours.");

export const OWED: InstanceFacts = {
  id: "duty",
  phase: "cadence",
  core: true,
  failureAction: "block-new-scope",
  requiredEvidence: "content-bound-store-row",
  eligibleAt: NOON - 100,
  dueAt: NOON - 20,
  graceMs: 10,
  isStanding: false,
  proofs: [],
  hasExecutor: true,
  hasFault: false,
};

export const BLOCK: GuardDecision = { window: "w", action: "new-scope", wouldBlock: true, instances: [OWED] };

/** A real journal and key in a temporary folder. */
export function planeOf() {
  const state = mkdtempSync(join(tmpdir(), "pawl-test-"));
  const at = (name: string) => join(state, name);
  const places = { state, journal: at("db"), workspaces: at("w"), ports: at("p"), operator: at("operator") };
  const journal = openJournal(places.journal);
  journal.database.pragma("synchronous = OFF");
  onTestFinished(() => {
    journal.close();
    rmSync(state, { recursive: true });
  });

  const plane = {
    journal,
    places,
    sql: (text: string) => journal.database.exec(text),
    simulate: () => recordSimulation(plane, simulateCharter(charter, NOON), NOON),

    /** Stores a window that has ended, and audits its start and close as its ticks would have. */
    storeWindow(id = "real", { omit = undefined as string | undefined, actions = ["start", "close"] } = {}) {
      const { window } = simulateWindow(charter, id, NOON, omit);
      const { records, ...record } = window;
      journal.sql("INSERT INTO windows VALUES (?, 0, ?, ?)").run(id, record.state, JSON.stringify(record));
      for (const [instance, each] of Object.entries(records))
        journal.sql("INSERT INTO window_instances VALUES (?, ?, ?)").run(id, instance, JSON.stringify(each));
      const evaluation = evaluate(window, imagineFacts(window, window.endedAt));
      for (const action of actions) enforce(plane, decideOnAction(evaluation, action), NOON);
    },

    graduate() {
      plane.simulate();
      plane.storeWindow();
      const { digest } = recordShadow(plane, NOON);
      graduate(plane, digest, NOON);
      return digest;
    },
  };
  return plane;
}
