import { expect, test } from "vitest";
import type { Plan } from "../../../src/plans/plan.ts";
import { byId, FENCE, problemsOf, read } from "../read.ts";

/** One task for each entry, which is its body. */
function readTasks(...bodies: string[]): Promise<Plan> {
  return read(...bodies.map((body, index) => `### Task ${index + 1}: Part ${index + 1}\n${body}`));
}

test.each<[string, string[], string[][]]>([
  ["order binds tasks that state nothing", ["", "", ""], [[], ["1"], ["2"]]],
  [
    "a silent task follows all above it",
    ["", "Depends on: none", "Depends on: 1", ""],
    [[], [], ["1"], ["2", "3"]],
  ],
  ["a task may depend on a later one", ["Depends on: 2", "Depends on: none"], [["2"], []]],
  ["wave-mates run together", ["Wave: 1", "Wave: 1", "Wave: 2", "Wave: 2"], [[], [], ["1", "2"], ["1", "2"]]],
  ["waves outrank order", ["Wave: 2", "Wave: 1"], [["2"], []]],
])("%s", async (_name, bodies, needs) => {
  expect((await readTasks(...bodies)).tasks.map((task) => task.needs)).toEqual(needs);
});

test("Kiro's waves may reach past a checkpoint that is in none", async () => {
  const waves =
    '{ "waves": [{ "id": 0, "tasks": ["1.1", "3.1"] }, { "id": 1, "tasks": ["1.2"] }, { "id": 2, "tasks": ["3.2"] }] }';
  const boxes = ["1.1 a", "1.2 b", "2. Checkpoint", "3.1 c", "3.2 d"].map((text) => `- [ ] ${text}`);
  const plan = await read(...boxes, "## Task Dependency Graph", `${FENCE}json`, waves, FENCE);
  expect(plan.tasks.map((task) => task.wave)).toEqual([0, 1, undefined, 0, 2]);
  expect(byId(plan, (task) => task.needs)).toMatchObject({ 2: ["1.1", "1.2"], 3.1: [], 3.2: ["1.2", "2"] });
});

test("a heading can state a wave", async () => {
  const plan = await read("## Wave 1", "### Task 1: a", "### Task 2: b", "## Wave 2", "### Task 3: c");
  expect(plan.tasks.map((task) => task.wave)).toEqual([1, 1, 2]);
});

test("warns of a wave that is not a number", async () => {
  expect((await readTasks("Wave: last")).warnings).toMatchObject([{ line: 2 }]);
});

test.each<[string, string[], string]>([
  ["itself", ["Depends on: 1"], "task 1 depends on task 1"],
  ["stated edges", ["Depends on: 2", "Depends on: 1"], "task 2 depends on task 1 (line 4)"],
  ["order", ["Depends on: 2", ""], "task 2 states no dependencies, so it follows task 1"],
  [
    "waves",
    ["Depends on: 2\nWave: 1", "Depends on: none\nWave: 2"],
    "task 2 is in wave 2, after task 1 in wave 1",
  ],
  ["a long chain", ["Depends on: 12", ...Array.from({ length: 11 }, () => "")], "and 4 more"],
])("refuses a cycle through %s", async (_name, bodies, cause) => {
  expect(await problemsOf(readTasks(...bodies))).toMatchObject([
    { line: 2, message: expect.stringContaining(cause) },
  ]);
});

test("refuses a task that is in two waves", async () => {
  const problems = await problemsOf(
    read("| Wave | Tasks |", "|-|-|", "| 1 | Task 1 |", "### Task 1: a", "Wave: 2"),
  );
  expect(problems).toMatchObject([
    { line: 5, message: "Task 1 is in wave 2 here, but in wave 1 on line 3." },
  ]);
});
