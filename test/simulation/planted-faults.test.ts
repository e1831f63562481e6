import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { scenario } from "./scenario.ts";
import { simulate } from "./simulate.ts";

const { planted, plantable } = vi.hoisted(() => {
  const planted = new Map();
  /** The module, with one function that a test may wrap. */
  const plantable = (name: string) => async (importOriginal) => {
    const module = await importOriginal();
    const real = module[name];
    const wrapped = (...values) => (planted.has(name) ? planted.get(name)(real, ...values) : real(...values));
    return { ...module, [name]: wrapped };
  };
  return { planted, plantable };
});

vi.mock("../../src/engine/decide/advance.ts", (original) => plantable("planAdvance")(original));
vi.mock("../../src/engine/decide/begin.ts", (original) => plantable("begin")(original));
vi.mock("../../src/engine/decide/budget.ts", (original) => plantable("isSpent")(original));
vi.mock("../../src/engine/decide/ladder.ts", (original) => plantable("chooseRepair")(original));
vi.mock("../../src/engine/decide/reconcile.ts", (original) => plantable("reconcile")(original));
vi.mock("../../src/engine/state/reduce-task.ts", (original) => plantable("reduceTask")(original));

const FAULTS = [
  {
    fault: "advancing on red",
    law: "The target moves only to a tree on which the checks passed",
    planAdvance(real, situation, isOver) {
      const { run } = situation.state;
      const head = run.head && { ...run.head, red: [] };
      return real({ ...situation, state: { run: { ...run, head } } }, isOver);
    },
  },
  {
    fault: "dropping the contract-version guard",
    law: "A task is done only on evidence for its current contract",
    reduceTask(real, task, event, at) {
      if (task === undefined || event.type === "task.defined") return real(task, event, at);
      const { contractVersion } = task;
      return real({ ...task, batchedVersion: contractVersion }, { ...event, contractVersion }, at);
    },
  },
  {
    fault: "forgetting an open attempt on restart",
    law: "An attempt stays open until it has an ending",
    begin(real, { saved, ...rest }) {
      const forget = (task) =>
        task.isAttemptOpen ? { ...task, isAttemptOpen: false, state: "pending" } : task;
      return real({ ...rest, saved: saved && { ...saved, tasks: saved.tasks.map(forget) } });
    },
  },
  {
    fault: "leaving a crash without an ending",
    law: "Each run attempt has exactly one ending",
    begin(real, beginning) {
      const { state, events } = real(beginning);
      return { state, events: events.filter(({ type }) => type !== "run.done") };
    },
  },
  {
    fault: "trusting the journal over git",
    law: "A task lands once|Success means that everything is on the target",
    reconcile: (real, ...values) => real(...values).filter(({ is }) => is === "queued"),
  },
  { fault: "ignoring budgets", law: "No attempt starts on a spent budget", isSpent: () => false },
  {
    fault: "a ladder without a top",
    law: "Every run ends",
    chooseRepair: (real, failure) => real(failure, []),
  },
];

test.each(FAULTS)("the simulation finds $fault", ({ fault: _, law, ...wrappers }) => {
  planted.clear();
  for (const [name, wrapper] of Object.entries(wrappers)) planted.set(name, wrapper);

  const property = fc.property(scenario, (each) => simulate(each));
  const { errorInstance } = fc.check(property, { seed: 1, numRuns: 2000, endOnFailure: true });
  expect(String(errorInstance)).toMatch(new RegExp(`Broken: (${law})`));
});
