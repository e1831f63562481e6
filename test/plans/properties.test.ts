import { writeFile } from "node:fs/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../../src/core/errors.ts";
import { shapeOf } from "../../src/plans/graph-shape.ts";
import type { Plan } from "../../src/plans/plan.ts";
import { parsePlan, readPlan } from "../../src/plans/read-plan.ts";
import { selectTasks } from "../../src/plans/select-tasks.ts";
import { tickPlan } from "../../src/plans/tick-plan.ts";
import { FIXTURES, fixtureText, writeScratch } from "./read.ts";

const SETTINGS = { seed: 7, numRuns: 60 };
const NOISE = [
  "",
  "`",
  "```",
  "**",
  "- [ ] ",
  "### Task 2: ",
  "\n",
  "\r\n",
  "  ",
  ":",
  "(",
  '"',
  "1–3",
  "|",
  "<!--",
  "é",
];

/** A fixture after some careless edits. */
function damaged(text: string): fc.Arbitrary<string> {
  const edit = fc.record({ at: fc.nat(text.length), cut: fc.nat(12), put: fc.constantFrom(...NOISE) });
  return fc
    .array(edit, { maxLength: 5 })
    .map((edits) =>
      edits.reduce((result, { at, cut, put }) => result.slice(0, at) + put + result.slice(at + cut), text),
    );
}

async function readOrRefuse(text: string, name: string): Promise<Plan | undefined> {
  try {
    return await parsePlan(text, name);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    for (const problem of error.problems)
      expect(problem).toMatchObject({ file: name, line: expect.any(Number) });
    return undefined;
  }
}

test.each(FIXTURES)("a damaged %s is refused, or can be ordered and ticked", async (name) => {
  const file = await writeScratch(name, "");
  const property = fc.asyncProperty(damaged(await fixtureText(name)), async (text) => {
    const plan = await readOrRefuse(text, name);
    if (plan === undefined) return;
    const { tasks } = selectTasks(plan, { optional: true });
    const { stages } = shapeOf(tasks);
    const stageOf = (id: string): number => stages.findIndex((stage) => stage.includes(id));
    for (const { id, needs } of tasks) expect(Math.max(-1, ...needs.map(stageOf))).toBeLessThan(stageOf(id));

    await writeFile(file, text);
    await tickPlan(file, tasks);
    expect((await readPlan(file)).tasks).toMatchObject(
      plan.tasks.map(({ digest }) => ({ digest, done: true })),
    );
  });
  await fc.assert(property, SETTINGS);
});

test("any text is read or refused", async () => {
  const text = fc
    .array(fc.oneof(fc.constantFrom(...NOISE), fc.string({ unit: "binary" })))
    .map((parts) => parts.join(""));
  const name = fc.constantFrom("plan.md", "plan.json", "plan.yaml");
  const property = fc.asyncProperty(text, name, async (content, file) => {
    await readOrRefuse(content, file);
  });
  await fc.assert(property, { ...SETTINGS, numRuns: 300 });
});

// A pattern that backtracks would not end on lines this long.
test.each([" ", "`", "*", "(", "a/", "1.", "'", "- ", "a ", "\\"])(
  "a long run of %j does not hang",
  async (unit) => {
    const run = unit.repeat(100_000);
    const lines = ["- [ ] 1. a", "  Files: ", "  Depends on: ", "  Verify: npm ", "  "].map(
      (start) => `${start}${run}x`,
    );
    await readOrRefuse(lines.join("\n"), "plan.md");
  },
);
