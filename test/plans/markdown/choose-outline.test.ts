import { expect, test } from "vitest";
import { byId, idsOf, read } from "../read.ts";

test.each([
  "## Task 2: Title",
  "### task 2 - Title",
  "### **Task 2:** Title",
  "### 🧺 Task #2. Title ###",
  "###Task 2: Title",
  "### Task\u00a02 — Title",
  "### 任务2：Title",
  "### タスク ２: Title",
  "### Задача 2. Title",
  "### Tâche 2 : Title",
  "**Task 2: Title**",
  "Task 2: Title\n---",
  "- [ ] **Task 2:** Title",
])("reads the heading %j", async (heading) => {
  expect(byId(await read("# Plan", "", heading), (task) => task.contract.title)).toEqual({ 2: "Title" });
});

test.each<[string, string[], string[]]>([
  ["letters", ["## Task A: x", "## Task B: y"], ["A", "B"]],
  ["no numbers", ["# Task: all", "## Task: x", "## Task: y"], ["1", "2"]],
  [
    "other numbered sections",
    ["### 1. Background", "### Task 1: x", "## Tasks 1-2 in review", "## Task list"],
    ["1"],
  ],
  ["a parent", ["## Task 1: x", "### Task 1.1: y", "### Task 1.2: z"], ["1.1", "1.2"]],
  ["a parent with work", ["## Task 1: x", "- [ ] do", "### Task 1b: y"], ["1", "1b"]],
  ["notes on a task", ["## Task 1: x", "### Task 1 notes"], ["1"]],
  ["a comment", ["## Task 1: x", "<!--", "## Task 2: y", "-->"], ["1"]],
  ["an unknown word", ["## Tasg 1: x", "- [ ] a", "- [ ] b", "## Tasg 2: y"], ["1", "2"]],
  ["ids as headings", ["## US-001: x", "## US-002: y"], ["US-001", "US-002"]],
  ["numbers with fields", ["## 1. x", "Verify: `true`", "## 2. y", "Files: a.ts"], ["1", "2"]],
  ["phases of boxes", ["## Phase 1", "- [ ] a", "- [ ] b", "## Phase 2", "- [ ] c"], ["1", "2", "3"]],
  ["a box that lacks its number", ["- [ ] 1.1 a", "- [ ] b", "- [ ] 1.2 c"], ["1.1", "1.1+1", "1.2"]],
])("finds the tasks among %s", async (_name, lines, ids) => {
  expect(idsOf(await read(...lines))).toEqual(ids);
});

test("warns when it takes a series of headings for the tasks", async () => {
  const plan = await read("## Slice 1: x", "- [ ] a", "## Slice 2: y", "- [ ] b");
  expect(plan.warnings).toMatchObject([{ line: 1, message: expect.stringContaining("read as the tasks") }]);
});

test("warns of work that is in no task", async () => {
  const plan = await read(
    "## Task 1: x",
    "## Tsak 2: y",
    "Verify: `true`",
    "## Afterwards",
    "- [ ] a",
    "- [ ] b",
  );
  expect(idsOf(plan)).toEqual(["1"]);
  expect(plan.warnings.map((warning) => warning.line)).toEqual([3, 5]);
});

test("a task is done when all its boxes are ticked, or by a mark if it has none", async () => {
  const plan = await read(
    "## Task 1: a\n- [x] b\n* [X] c",
    "## Task 2: a\n- [x] b\n- [ ] c",
    "## Task 3: a [done]",
    "## Task 4: b\n**Status:** Done",
    "## Task 5: a (done)\n- [ ] b",
    "## Task 6: Show (done) and ✅ badges",
  );
  expect(idsOf(plan, (task) => task.done)).toEqual(["1", "3", "4"]);
  expect(plan.warnings).toMatchObject([{ message: expect.stringContaining("Task 5 is marked as done") }]);
});
