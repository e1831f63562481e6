import { expect, test } from "vitest";
import { parsePlan } from "../../src/plans/read-plan.ts";
import { fixtureText, problemsOf, read, readFixture } from "./read.ts";

const lower = (text: string) => text.toLowerCase();
const upper = (text: string) => text.toUpperCase();

/** All that decides what runs and when, with its letter case aside. */
function courseOf({ dialect, tasks }) {
  const course = tasks.map(({ id, done, optional, needs, wave, contract: { title, files, manual } }) => {
    return { id, title, done, optional, needs, wave, files, manual };
  });
  return JSON.parse(lower(JSON.stringify({ dialect, course })));
}

test.for(["waves.md", "speckit.md", "kiro.md", "openspec.md", "checklist.md", "cursor.plan.md"])(
  "%s in lower case reads as it does clean",
  async (name) => {
    const [plan, clean] = [await parsePlan(lower(await fixtureText(name)), name), await readFixture(name)];
    expect([courseOf(plan), plan.warnings.length]).toEqual([courseOf(clean), clean.warnings.length]);
  },
);

test.for(["waves.md", "speckit.md", "kiro.md", "openspec.md", "checklist.md"])(
  "%s in capitals keeps its order and its files",
  async (name) => {
    const plan = await parsePlan(upper(await fixtureText(name)), name);
    expect(courseOf(plan)).toEqual(courseOf(await readFixture(name)));
  },
);

test("a plan in capitals is told that its files and its commands need their own case", async () => {
  const { warnings } = await parsePlan(upper(await fixtureText("speckit.md")), "tasks.md");
  expect(warnings).toMatchObject([
    { line: 7, message: expect.stringContaining("PYPROJECT.TOML is in capitals") },
    { line: 22, message: expect.stringContaining("`PYTEST` has capitals") },
  ]);
});

test.for([
  ["`MAKE CHECK`", 1],
  ["`Npm test` passes", 1],
  ["NPM RUN LINT", 1],
  ["The `Test suite` button and `README.md` exist", 0],
  ["Make sure that it builds", 0],
] as const)("the acceptance %j gets %d warnings", async ([text, warnings]) => {
  expect((await read("### Task 1: A", `Acceptance: ${text}`)).warnings).toHaveLength(warnings);
});

test.for(["taskmaster.json", "cursor.plan.md"])("a status in %s counts in any case", async (name) => {
  const text = (await fixtureText(name)).replace(/\b(done|completed|cancelled|deferred)\b/g, upper);
  expect(courseOf(await parsePlan(text, name))).toEqual(courseOf(await readFixture(name)));
});

test("a key in another case is named, whether or not the plan can be read without it", async () => {
  const prd = (story) => parsePlan(JSON.stringify({ userStories: [{ id: 1, ...story }] }), "prd.json");
  expect((await prd({ title: "A", dependson: [] })).warnings).toMatchObject([
    { message: expect.stringContaining("case-sensitive. Write it as dependsOn.") },
  ]);
  expect(await problemsOf(prd({ Title: "A" }))).toMatchObject([{ fix: "Write it as title." }]);
  expect(await problemsOf(parsePlan("Tasks: []", "plan.yaml"))).toMatchObject([
    { fix: "Write it as tasks." },
  ]);
  expect(await problemsOf(read("---", "Todos:", "  - id: a", "---"))).toMatchObject([
    { line: 2, fix: "Write it as todos." },
  ]);
});
