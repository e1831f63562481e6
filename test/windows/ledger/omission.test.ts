import fc from "fast-check";
import { expect, test } from "vitest";
import { EVIDENCE_CLASSES } from "../../../src/windows/charter/duty.ts";
import { imagineFacts } from "../../../src/windows/enforcement/ideal-facts.ts";
import { advance, transition } from "../../../src/windows/ledger/advance.ts";
import { bindProof } from "../../../src/windows/ledger/bind-proof.ts";
import { evaluate } from "../../../src/windows/ledger/evaluate.ts";
import { deadlineOf, listInstances, performAt } from "../../../src/windows/ledger/instances.ts";
import { expiresAt } from "../../../src/windows/ledger/period.ts";
import { meets } from "../../../src/windows/ledger/proof.ts";
import { applyEvents, newWindow } from "../../../src/windows/ledger/reduce-window.ts";
import { compile, NOON } from "../charter/compile.ts";

const SENTENCES = [
  "Before start, the runner must run `true`.",
  "The agent must recite `TENETS.md` at start and close.",
  "Report every 3 hours.",
  "The agent should update `NOTES.md` every 5 hours.",
  "The agent must commit within 2 hours of start.",
  "After each landing, run `make smoke`.",
  "`make lint` must always pass.",
  "Never modify `migrations/**`.",
  "The operator should approve at the midpoint.",
  "I approve before close.",
  "After close, the runner must run `make probe`.",
];

const BASIS_OF_CLASS = {
  "deterministic-replay": { kind: "change", from: "a", to: "b" },
  "content-bound-store-row": { kind: "delivery", delivery: "n" },
  "verified-operator-approval": { kind: "gate", gate: "g" },
};

/** Each is a way in which a duty is left without its proof. */
const FLAWS = {
  missing: () => undefined,
  late: (proof, instance) => ({ ...proof, at: deadlineOf(instance) + 1 }),
  early: (proof, instance) => ({ ...proof, at: instance.eligibleAt - 1 }),
  failed: (proof) => ({ ...proof, passed: false }),
  weaker: (proof) => ({ ...proof, class: "native-local-store-presence" }),
  vanished: (proof) => ({ ...proof, nonce: "vanished" }),
  "another instance's": (proof) => ({ ...proof, instance: "other" }),
  "another window's": (proof) => ({ ...proof, window: "other" }),
  "another agent's": (proof) => ({ ...proof, agentId: "other" }),
  "another scope's": (proof) => ({ ...proof, scope: "other" }),
  "another charter's": (proof) => ({ ...proof, charter: "other" }),
};

/** Every state that the window reaches, by ticks or by being asked, with each proof given on time but the victim's. */
function live(charter, landings: number[], isEnforced: boolean, victim?: { index: number; flaw: string }) {
  const identity = {
    id: "w",
    agentId: "a",
    scope: "s",
    target: "main",
    base: "b",
    nonce: "n",
    operator: "o",
  };
  const occurrences = landings.map((at, key) => ({
    event: "landing",
    key: `${key}`,
    at: NOON + at,
    source: "",
    task: "",
    tip: "t",
  }));
  const opening = [
    { type: "window.moved", to: "pre_start_gate", summary: "" },
    { type: "window.observed", moves: [], occurrences },
  ];
  let window = applyEvents(newWindow({ ...identity, charter }, NOON), opening, NOON);
  const instances = listInstances(window, NOON);
  const flawed = victim && instances[victim.index % instances.length];
  const end = NOON + charter.settings.lengthMs;
  const times = new Set([
    NOON,
    ...instances.map(performAt),
    end,
    expiresAt({ ...window, startedAt: NOON }) + 1,
  ]);
  const states = new Set<string>();

  for (const now of [...times].sort((one, other) => one - other)) {
    for (const instance of instances.filter((each) => performAt(each) === now)) {
      const finding = {
        basis: BASIS_OF_CLASS[instance.duty.requiredEvidence],
        at: now,
        passed: true,
        summary: "",
      };
      const event = bindProof(window, instance.id, finding, { nonce: instance.id, producer: "pawl" });
      const proof = instance === flawed ? FLAWS[victim.flaw](event.proof, instance) : event.proof;
      if (proof !== undefined) window = applyEvents(window, [{ ...event, proof }], now);
    }
    const facts = imagineFacts(window, now);
    delete facts.requeries.vanished;
    window = advance(evaluate(window, facts), isEnforced).evaluation.window;
    states
      .add(window.state)
      .add(transition(window, facts, "closed_clean", isEnforced).evaluation.window.state);
  }
  return { states, end: window.state };
}

test("omitting any one duty's proof prevents a clean close, in every mode", () => {
  const charters = fc.subarray(SENTENCES, { minLength: 1 }).map((sentences) => {
    const { charter, problems } = compile(`The window lasts 12 hours.\n\n${sentences.join("\n")}`);
    expect(problems).toEqual([]);
    return charter;
  });
  const landings = fc.array(fc.integer({ min: 1, max: 12 * 3_600_000 }), { minLength: 1, maxLength: 3 });
  const victims = fc.record({ index: fc.nat(), flaw: fc.constantFrom(...Object.keys(FLAWS)) });
  const property = fc.property(
    charters,
    landings,
    fc.boolean(),
    victims,
    (charter, times, isEnforced, victim) => {
      expect(live(charter, times, isEnforced).end).toBe("closed_clean");
      const { states, end } = live(charter, times, isEnforced, victim);
      expect(states).not.toContain("closed_clean");
      expect(end).toBe("closed_failed");
    },
  );
  fc.assert(property, { seed: 7, numRuns: 100 });
});

test("a class stands in for another only as the table says", () => {
  const standIns = EVIDENCE_CLASSES.map((required) =>
    EVIDENCE_CLASSES.flatMap((found, index) => (meets(found, required) ? index + 1 : [])).join(),
  );
  expect(standIns).toEqual(["1", "2,3,4,5", "3,5", "4", "5", "6", "7"]);
});
