import fc from "fast-check";
import { MISBEHAVIOURS } from "./effects/attempt.ts";

const MOST_TASKS = 7;

/** One time in `rarity`, and what shrinking gives up first. */
function rarely<T>(arbitrary: fc.Arbitrary<T>, rarity: number, otherwise?: T) {
  return fc.oneof({ arbitrary: fc.constant(otherwise), weight: rarity - 1 }, { arbitrary, weight: 1 });
}

const task = fc.record({
  /** Positions; only earlier ones count. */
  needs: fc.uniqueArray(fc.nat(MOST_TASKS - 1), { maxLength: 3 }),
  opensWave: fc.boolean(),
  files: rarely(fc.subarray(["a", "b", "c"]), 2, []),
  kind: rarely(fc.constantFrom("unchecked", "tests-first", "manual", "approved"), 4, "plain"),
  agent: rarely(fc.constant("cursor"), 8),
  habit: rarely(fc.constantFrom(...MISBEHAVIOURS), 8),
});

const limit = rarely(fc.constantFrom(0.5, 1, 3), 8);

export const scenario = fc.record({
  tasks: fc.array(task, { minLength: 1, maxLength: MOST_TASKS, size: "max" }),
  hasWaves: rarely(fc.constant(true), 3, false),
  isBaseRed: rarely(fc.constant(true), 8, false),
  policy: fc.record({
    jobs: fc.integer({ min: 1, max: 4 }),
    fallbacks: fc.constantFrom([], [{ name: "codex" }]),
    folderBoundAgents: fc.constantFrom([], ["claude"]),
    budget: fc.record({ task: limit, run: limit, day: limit }),
    holds: rarely(fc.constant(true), 10, false),
    endsOnRefusal: rarely(fc.constant(true), 8, false),
    waitsForGates: fc.boolean(),
  }),
  /** A command that the others overtake, as an even choice among them hardly ever lets them. */
  slowCommand: rarely(fc.constantFrom("attempt", "judge", "sync", "integrate", "advance", "check-final"), 2),
  /** How many starts meet trouble, before the calm ones. */
  troubledStarts: fc.integer({ min: 1, max: 6 }),
  // The chance of a fault in an attempt, and at any step that of the user's meddling and of a crash.
  faultRate: fc.constantFrom(0, 0.15, 0.5),
  meddlingRate: fc.constantFrom(0, 0.01, 0.05),
  amendmentRate: fc.constantFrom(0, 0, 0.05),
  crashRate: fc.constantFrom(0, 0.01, 0.04),
  seed: fc.noShrink(fc.noBias(fc.integer())),
});
