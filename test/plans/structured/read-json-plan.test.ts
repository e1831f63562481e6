import { expect, test } from "vitest";
import { parsePlan } from "../../../src/plans/read-plan.ts";
import { byId, commandsOf, idsOf, problemsOf, readFixture } from "../read.ts";

test("ralph runs by priority, unless a story has dependsOn", async () => {
  const plan = await readFixture("prd.json");
  expect(plan).toMatchObject({ dialect: "ralph", title: "Recipes", context: "Share recipes." });
  expect(plan.tasks).toMatchObject([
    { id: "US-001", line: 13, done: true, needs: [] },
    { id: "US-002", line: 5, done: false, dependsOn: [], needs: ["US-001"] },
    { id: "US-003", dependsOn: ["US-001"], needs: ["US-001"] },
  ]);
  expect(byId(plan, commandsOf)).toMatchObject({ "US-002": ["npm test"] });
});

test("Task Master runs by its graph", async () => {
  const plan = await readFixture("taskmaster.json");
  expect(plan.dialect).toBe("taskmaster");
  expect(byId(plan, (task) => task.needs)).toEqual({ 1: [], 2: ["1"], 3: ["2"], 4: [] });
  expect(idsOf(plan, (task) => task.done)).toEqual(["1"]);
  expect(idsOf(plan, (task) => task.optional)).toEqual(["4"]);
  expect(plan.tasks[1]?.contract).toMatchObject({
    goal: expect.stringContaining("Subtask: Draw the curve"),
    checks: [{ command: "cargo test plot" }],
  });
  expect(plan.warnings).toMatchObject([{ message: expect.stringContaining('"spike" does not run') }]);
});

const LIST = '{"tasks": [{"id": 1, "title": "a", "status": "pending"}]}';

test.each([
  [LIST, "taskmaster"],
  [`{"feature": ${LIST}, "master": {"tasks": []}}`, "taskmaster"],
  ['{"tasks": [{"title": "a", "checks": ["true"]}]}', "yaml"],
])("%s is %s", async (text, dialect) => {
  expect(await parsePlan(text, "tasks.json")).toMatchObject({ dialect, tasks: [{ id: "1" }] });
});

test.each([
  ['{\n"tasks": [\n{"id": 1,}]}', 3, "not valid JSON"],
  ['{\n"name": "a long name",\n"tasks": [1,\n]\n, "more": "long enough text"}', 4, "not valid JSON"],
  ['{\n"tasks": [', 2, "not valid JSON"],
  ['{"name": "shop"}', 1, "no tasks"],
  ['{"userStories": []}', 1, "no tasks"],
  ['{"userStories": [\n{"id": "A", "title": "a",\n"passes": "no"}]}', 3, "userStories[0].passes"],
  ['{"userStories": [\n{"id": "A", "title": "a",\n"dependsOn": ["B"]}]}', 3, "Unknown task B"],
  [`{"one": ${LIST}, "two": ${LIST}}`, 1, "Several tags"],
])("refuses %j", async (text, line, cause) => {
  expect(await problemsOf(parsePlan(text, "plan.json"))).toMatchObject([
    { line, message: expect.stringContaining(cause) },
  ]);
});
