import { expect, test } from "vitest";
import { byId, commandsOf, idsOf, problemsOf, read, readTask } from "../read.ts";

test.each<[string, string[]]>([
  ["plain lines", ["Task 1: Sow", "Task 1 is the slow one.", "", "Task 2: Reap", "Verify: `make test`"]],
  ["bullets", ["# Farm", "- Task 1: Sow", "- Task 2: Reap", "  - Verify: `make test`"]],
  ["headings", ["# Farm", "## Sow", "Done when: rows are even", "## Reap", "Verify: `make test`"]],
  ["a numbered list", ["# To do", "1. Sow", "2. Reap", "   Verify: `make test`"]],
  ["boxes with no bullet", ["[ ] Sow", "[ ] Reap", "    Verify: `make test`"]],
])("reads tasks typed as %s", async (_name, lines) => {
  const plan = await read(...lines);
  expect(byId(plan, (task) => task.contract.title)).toEqual({ 1: "Sow", 2: "Reap" });
  expect(byId(plan, commandsOf)).toEqual({ 1: [], 2: ["make test"] });
});

test.each<[string, string[]]>([
  ["a list that is not work", ["# Reasons", "1. Rain", "2. Frost"]],
  ["headings of which only some have a check", ["## Sow", "## Reap", "Verify: `make test`"]],
  ["restarted numbers with a dependency", ["# A", "## Task 1: x", "# B", "## Task 1: y", "Depends on: 1"]],
])("refuses %s", async (_name, lines) => {
  expect(await problemsOf(read(...lines))).not.toEqual([]);
});

test("numbers that restart get their section's position", async () => {
  const plan = await read("## Barn", "### Task 1: x", "### Task 2: y", "## Field", "### Task 1: z");
  expect(byId(plan, (task) => task.needs)).toEqual({ 1.1: [], 1.2: ["1.1"], 2.1: ["1.2"] });
  expect(plan.warnings).toMatchObject([{ line: 5 }]);
});

test("a box whose children are all optional is done by the first of them", async () => {
  const plan = await read("- [ ] 1. Sow", "- [ ]* 1.1 Test it", "- [ ] 2. More tests", "- [ ]* 2.1 Frost");
  expect(byId(plan, (task) => task.optional)).toEqual({ 1.1: false, 2.1: true });
  expect(plan.tasks[0]?.contract).toMatchObject({ title: "Sow", goal: expect.stringContaining("Test it") });
});

test("later notes on a task do not repeat its id", async () => {
  expect(idsOf(await read("## Task 1: x", "## Notes", "### Task 1 rollback"))).toEqual(["1"]);
});

test("a leading zero does not change an id", async () => {
  const plan = await read("## Task 01: x", "## Task 02: y", "Depends on: Task 1");
  expect(plan.tasks[1]?.dependsOn).toEqual(["01"]);
});

test("a task that only looks done runs", async () => {
  const plan = await read("## Task 1: x ✅", "## Task 2: y", "Status: done except for the docs");
  expect(idsOf(plan, (task) => task.done)).toEqual([]);
  expect(plan.warnings).toMatchObject([{ line: 1 }]);
});

test.each<[string, string[]]>([
  ["Verify: pytest -q still passes", ["pytest -q"]],
  ["Verify: npm run build completes without warnings", ["npm run build"]],
  ["Verify: pytest tests/a.py runs/b.py", ["pytest tests/a.py runs/b.py"]],
  ["Verify: tests/test_barn.py asserts hay, straw", []],
  ["Verify: Types pass: tsc --noEmit", ["tsc --noEmit"]],
  ["- [ ] Run `make lint` and\n  `make coverage`.", ["make lint", "make coverage"]],
  ["- [ ] Do not run\n  `make test`.", []],
  ["Run: `bun run --filter barn test`", ["bun run --filter barn test"]],
  ["Run: `pytest`\nExpected: collection error", []],
  ["Run: `npx playwright test --ui`", []],
  ["Run: `npx prisma migrate reset`\nExpected: success", []],
])("finds the checks of %j", async (text, commands) => {
  expect(commandsOf(await readTask(text))).toEqual(commands);
});

test("a folder after a list of commands holds for each", async () => {
  const task = await readTask("Verify: `npm test` and `npm run lint` in `web/`");
  expect(task.contract.checks.map((check) => check.folder)).toEqual(["web", "web"]);
});

test("a Cursor todo that says to run the tests has them as its check", async () => {
  const plan = await read("---", "todos:", "  - id: last", "    content: Run `make test`", "---");
  expect(byId(plan, commandsOf)).toEqual({ last: ["make test"] });
});
