import { expect, test } from "vitest";
import type { Plan } from "../../../src/plans/plan.ts";
import { byId, problemsOf, read } from "../read.ts";

function readFifth(field: string): Promise<Plan> {
  return read(
    "## Phase 1",
    "### Task 1: a",
    "### Task 2: b",
    "## Phase 2",
    "### Task 3: c",
    "### Task 4: d",
    "### Task 5: e",
    field,
  );
}

test.each<[string, string[]]>([
  ["Depends on: Task 1", ["1"]],
  ["**Blocked by:** Tasks 1–3", ["1", "2", "3"]],
  ["Dependencies: Task 1 through Task 2, 4", ["1", "2", "4"]],
  ["**blockedBy:** [2, 3]", ["2", "3"]],
  ["- **Depends on**: 2 and 3", ["2", "3"]],
  ["**依赖：** 任务 1、任务 3", ["1", "3"]],
  ["Depends on:\n- Task 1 (unlike Task 2)\n- T3", ["1", "3"]],
  ["Depends on: the parser (Task 2)", ["2"]],
  ["Depends on: Task 1; can run in parallel with Task 2", ["1"]],
  ["Depends on: Task 1 - a parser for 3 formats", ["1"]],
  ["Depends on: None (parallel-safe with Tasks 1–3)", []],
  ["Blocked by: —", []],
  ["依赖：无", []],
])("%j states exactly its dependencies", async (field, ids) => {
  const plan = await readFifth(field);
  expect(plan.tasks[4]).toMatchObject({ dependsOn: ids, needs: ids });
  expect(plan.warnings).toEqual([]);
});

test("a whole phase is needed, but is no task-to-task edge", async () => {
  expect((await readFifth("Depends on: Phase 1 complete")).tasks[4]).toMatchObject({
    dependsOn: [],
    needs: ["1", "2"],
  });
});

test("what names no task keeps document order, with a warning", async () => {
  const plan = await readFifth("Dependencies: zod 4, OAuth2");
  expect(plan.tasks[4]).toMatchObject({ dependsOn: [], needs: ["4"] });
  expect(plan.warnings).toMatchObject([{ line: 8 }]);
});

test("a parent's number stands for its tasks", async () => {
  const plan = await read("- [ ] 1. a", "  - [ ] 1.1 b", "  - [ ] 1.2 c", "- [ ] 2. d", "  - _Depends: 1_");
  expect(byId(plan, (task) => task.dependsOn)).toMatchObject({ 2: ["1.1", "1.2"] });
});

test("a table can state dependencies", async () => {
  const table = ["| Task | Depends on |", "|---|---|", "| 1 | — |", "| 2 | none |", "| 3 | 1 |"];
  const plan = await read(...table, "## Task 1: a", "## Task 2: b", "## Task 3: c");
  expect(byId(plan, (task) => task.needs)).toEqual({ 1: [], 2: [], 3: ["1"] });
});

test.each([
  ["Blocked by: Tasks 1–7", "Unknown task 7"],
  ["Blocks: Task 6", "Unknown task 6"],
  ["Blocked by: Tasks 3–1", "runs backwards"],
])("refuses %j", async (field, cause) => {
  expect(await problemsOf(readFifth(field))).toMatchObject([
    { line: 8, message: expect.stringContaining(cause) },
  ]);
});
