import { expect, test } from "vitest";
import { InputError } from "../../src/core/errors.ts";
import { type SelectOptions, selectTasks } from "../../src/plans/select-tasks.ts";
import { read, readFixture } from "./read.ts";

const plan = await read(
  "- [ ] 1. a",
  "- [x] 2. b",
  "- [ ] 3.1 c",
  "- [ ]* 3.2 d",
  "- [ ] 4. e",
  "  - Depends on: 3.2",
);

test("passes over ticked and optional tasks, and keeps the order through them", () => {
  expect(selectTasks(plan)).toMatchObject({
    tasks: [
      { id: "1", needs: [] },
      { id: "3.1", needs: ["1"] },
      { id: "4", needs: ["3.1"] },
    ],
    passedOver: [
      { id: "2", reason: "ticked" },
      { id: "3.2", reason: "optional" },
    ],
    warnings: ["Task 4 depends on task 3.2, which is optional and does not run."],
  });
});

test.each<[SelectOptions, string[]]>([
  [{ optional: true }, ["1", "3.1", "3.2", "4"]],
  [{ only: ["3.2"] }, ["3.2"]],
  [{ only: ["4, 1", "3.1"] }, ["1", "3.1", "4"]],
  [{ only: ["3"] }, ["3.1", "3.2"]],
  [{ only: ["1-3.1"] }, ["1", "3.1"]],
  [{ from: "3" }, ["3.1", "4"]],
  [{ only: ["1..4"], from: "4" }, ["4"]],
])("%j selects %j", (options, ids) => {
  expect(selectTasks(plan, options).tasks.map((task) => task.id)).toEqual(ids);
});

test("a range can join ids that hold dashes", async () => {
  const { tasks } = selectTasks(await readFixture("prd.json"), { only: ["US-002-US-003"] });
  expect(tasks.map((task) => task.id)).toEqual(["US-002", "US-003"]);
});

test("says so when a named task is ticked", () => {
  expect(selectTasks(plan, { only: ["2"] })).toMatchObject({
    tasks: [],
    warnings: [expect.stringContaining("ticked")],
  });
});

test.each<SelectOptions>([{ only: ["9"] }, { only: ["4-1"] }, { only: [""] }, { from: "9" }])(
  "refuses %j",
  (options) => {
    expect(() => selectTasks(plan, options)).toThrow(InputError);
  },
);
