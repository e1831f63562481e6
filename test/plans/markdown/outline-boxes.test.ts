import { expect, test } from "vitest";
import { byId, commandsOf, idsOf, readFixture } from "../read.ts";

test("spec-kit", async () => {
  const plan = await readFixture("speckit.md");
  expect(plan).toMatchObject({
    dialect: "speckit",
    warnings: [],
    links: expect.arrayContaining(["spec.md", "plan.md"]),
  });
  expect(byId(plan, (task) => task.needs)).toEqual({
    T001: [],
    T002: ["T001"],
    T003: ["T001"],
    T004: ["T002", "T003"],
    T004b: ["T002", "T003"],
    T005: ["T002", "T003", "T004b", "T004"],
    T006: ["T005"],
    T007: ["T006"],
  });
  expect(idsOf(plan, (task) => task.dependsOn.length > 0)).toEqual(["T005"]);
  expect(idsOf(plan, (task) => task.done)).toEqual(["T001"]);
  expect(idsOf(plan, (task) => task.contract.leavesRed)).toEqual(["T002", "T003"]);
  expect(idsOf(plan, (task) => task.contract.manual)).toEqual(["T007"]);
  expect(byId(plan, (task) => task.contract.files)).toMatchObject({
    T002: ["tests/test_list.py"],
    T004: ["src/seed.py"],
  });
  expect(byId(plan, commandsOf)).toMatchObject({ T006: ["pytest"] });
});

test("Kiro", async () => {
  const plan = await readFixture("kiro.md");
  expect(plan).toMatchObject({ dialect: "kiro", links: ["requirements.md", "design.md"] });
  expect(idsOf(plan)).toEqual(["1", "2.1", "2.2", "2.3", "3.1", "3.2", "3.3", "4"]);
  expect(idsOf(plan, (task) => task.done)).toEqual(["1", "3.1"]);
  expect(idsOf(plan, (task) => task.optional)).toEqual(["2.3", "3.2"]);
  expect(idsOf(plan, (task) => task.contract.manual || task.dependsOn.length > 0)).toEqual([]);
  expect(byId(plan, (task) => task.needs)).toMatchObject({ 2.1: ["1"], 2.2: ["1"], 2.3: ["2.1", "2.2"] });
  expect(plan.tasks[1]?.contract.goal).toContain("Keep them in one table.");
});

test("OpenSpec", async () => {
  const plan = await readFixture("openspec.md");
  expect(plan.dialect).toBe("openspec");
  expect(idsOf(plan)).toEqual(["1.1", "1.2.1", "1.2.2", "2.1", "2.2.1", "3.1"]);
  expect(idsOf(plan, (task) => task.contract.manual)).toEqual(["2.2.1"]);
  expect(idsOf(plan, (task) => task.optional)).toEqual(["3.1"]);
  expect(byId(plan, commandsOf)).toMatchObject({ 2.1: ["openspec validate import-rows --strict"] });
});

test("a plain checklist", async () => {
  const plan = await readFixture("checklist.md");
  expect(plan.dialect).toBe("checklist");
  expect(idsOf(plan)).toEqual(["1", "2.1", "2.2", "3"]);
  expect(byId(plan, (task) => task.contract)).toMatchObject({
    2.1: { files: ["src/water.ts"], goal: expect.stringContaining("skip rainy days") },
    2.2: { deletes: ["src/hose.ts"] },
    3: { checks: [{ command: "npm test" }] },
  });
});
