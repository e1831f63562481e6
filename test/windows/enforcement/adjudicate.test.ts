import fc from "fast-check";
import { expect, test } from "vitest";
import { HOUR } from "../../../src/core/duration.ts";
import { EVIDENCE_CLASSES } from "../../../src/windows/charter/duty.ts";
import { adjudicate } from "../../../src/windows/enforcement/adjudicate.ts";
import { imagineFacts } from "../../../src/windows/enforcement/ideal-facts.ts";
import { simulateCharter } from "../../../src/windows/enforcement/simulate-charter.ts";
import { simulateWindow } from "../../../src/windows/enforcement/simulate-window.ts";
import { evaluate } from "../../../src/windows/ledger/evaluate.ts";
import { decideOnAction } from "../../../src/windows/ledger/guard-action.ts";
import { compile, NOON, STORY } from "../charter/compile.ts";
import { BLOCK, OWED } from "./rig.ts";

const EVERY_FORM = compile(`${STORY}
Before start, run \`a\`. I approve before start. Run \`b\` at the midpoint and after close. \`c\` must always pass.
The agent should update \`NOTES.md\` every 5 hours. Commit daily at 20:00 UTC. Recite \`T.md\` at start and close.
Report within 1 minute of each failed task. Run \`d\` by 2030-01-07 13:00 UTC. <!-- pawl: on-failure=block-send -->
Be brief. <!-- pawl: executor=operator -->`);

const PROOF = { class: "content-bound-store-row", at: NOON - 15, passed: true } as const;

test.each([
  ["a timely proof", { proofs: [PROOF] }, "false-block"],
  ["a stronger class", { proofs: [{ ...PROOF, class: "verified-operator-approval" }] }, "false-block"],
  ["a waiver", { core: false, waiver: "phase-transition" }, "false-block"],
  ["a weaker class", { proofs: [{ ...PROOF, class: "native-local-store-presence" }] }, "true-block"],
  ["a vanished proof", { proofs: [{ ...PROOF, class: undefined }] }, "true-block"],
  ["a late proof", { proofs: [{ ...PROOF, at: NOON }] }, "true-block"],
  ["an earlier interval's proof", { proofs: [{ ...PROOF, at: 0 }] }, "true-block"],
  [
    "a breach of an invariant",
    { isStanding: true, proofs: [{ ...PROOF, passed: false }, PROOF] },
    "true-block",
  ],
  ["a waiver of a core duty", { waiver: "phase-transition" }, "true-block"],
  ["a debt", { core: false, waiver: "debt" }, "true-block"],
])("a blocked close with %s is a %s", (_name, facts, verdict) => {
  const decision = { ...BLOCK, action: "close", instances: [{ ...OWED, ...facts }] };
  expect(adjudicate(decision, NOON).verdict).toBe(verdict);
});

test("a simulation of every form closes clean, and does not without any one duty's proof", () => {
  expect(EVERY_FORM.problems).toEqual([]);
  const { whole, omissions, isSound } = simulateCharter(EVERY_FORM.charter, NOON);
  expect(whole.window).toMatchObject({ state: "closed_clean" });
  expect(omissions.map(({ window }) => window.state)).toEqual(EVERY_FORM.duties.map(() => "closed_failed"));
  expect(isSound).toBe(true);
});

test("the windows with an omission do not grow with the charter", () => {
  const lines = Array.from({ length: 10 }, (_, index) => `- Run \`echo ${index}\` every 1 hour.`);
  const { omissions, isSound } = simulateCharter(compile(lines.join("\n")).charter, NOON);
  expect(omissions).toHaveLength(10);
  expect(Math.max(...omissions.map(({ instances }) => instances))).toBe(8 * 4);
  expect(isSound).toBe(true);
});

test("a simulation is unsound when a duty asks for proof that its verifier cannot give", () => {
  const [first, ...others] = EVERY_FORM.duties;
  const duties = [{ ...first, requiredEvidence: "replicated-export" }, ...others.slice(0, 1)];
  expect(simulateCharter({ ...EVERY_FORM.charter, duties }, NOON).isSound).toBe(false);
});

test("the adjudicator and the ledger agree on damaged windows", () => {
  const { window } = simulateWindow(EVERY_FORM.charter, "w", NOON);
  const damage = fc.record({
    id: fc.constantFrom(...Object.keys(window.records)),
    passed: fc.array(fc.boolean(), { maxLength: 2 }),
    shift: fc.constantFrom(0, -HOUR, 24 * HOUR),
    found: fc.constantFrom(undefined, "same", ...EVIDENCE_CLASSES),
    fault: fc.constantFrom(undefined, "It could not run."),
  });
  const property = fc.property(
    damage,
    fc.integer({ min: 0, max: 30 }),
    fc.boolean(),
    (each, hours, isDriven) => {
      const [proof] = window.records[each.id].proofs;
      const proofs = each.passed.map((passed) => ({ ...proof, passed, at: proof.at + each.shift }));
      const record = { ...window.records[each.id], proofs, lastTry: { at: NOON, fault: each.fault } };
      const damaged = { ...window, records: { ...window.records, [each.id]: record } };
      const facts = imagineFacts(window, NOON + hours * HOUR);
      if (each.found !== "same")
        facts.requeries[proof.nonce] = each.found && { holds: true, class: each.found };
      const evaluation = evaluate(damaged, { ...facts, driver: isDriven ? facts.driver : undefined });
      for (const action of ["start", "new-scope", "send", "completion", "close"] as const)
        expect(adjudicate(decideOnAction(evaluation, action), facts.now).verdict).toMatch(/^true-/);
    },
  );
  fc.assert(property, { seed: 7, numRuns: 100 });
});
