import { expect, test } from "vitest";
import { idsOf, problemsOf, read, readFixture } from "../read.ts";

test("a Cursor plan's tasks are its todos", async () => {
  const plan = await readFixture("cursor.plan.md");
  expect(plan).toMatchObject({
    title: "Dark theme",
    context: expect.stringContaining("Colours live in one file."),
  });
  expect(plan.tasks).toMatchObject([
    { id: "tokens", line: 5, done: true },
    { id: "toggle", done: false, dependsOn: [], needs: ["tokens"] },
    { id: "docs", dependsOn: ["tokens"], needs: ["tokens"] },
  ]);
});

test("with no todos, the Markdown below is the plan", async () => {
  expect(idsOf(await read("---", "name: a", "todos: []", "---", "### Task 1: b"))).toEqual(["1"]);
});

test("refuses a todo with no text", async () => {
  expect(await problemsOf(read("---", "todos:", "  - id: a", "---"))).toMatchObject([{ line: 3 }]);
});
