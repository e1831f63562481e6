import { expect, test } from "vitest";
import { pathsOverlap } from "../../src/core/paths.ts";
import { shapeOf } from "../../src/plans/graph-shape.ts";
import { selectTasks } from "../../src/plans/select-tasks.ts";
import { read, readFixture } from "./read.ts";

test("stages follow needs and waves", async () => {
  expect(shapeOf(selectTasks(await readFixture("waves.md")).tasks)).toEqual({
    stages: [["1", "2"], ["3"], ["4"]],
    widest: 2,
    longestPath: ["1", "3", "4"],
  });
});

test("tasks that name the same file do not share a stage", async () => {
  const files = ["src/a.ts", "src/b.ts", "src/", "docs/a.md", "**/*.md"];
  const plan = await read(
    ...files.map((file, index) => `## Task ${index + 1}: x\nDepends on: none\nFiles: \`${file}\``),
  );
  expect(shapeOf(selectTasks(plan).tasks).stages).toEqual([["1", "2", "4"], ["3"], ["5"]]);
});

test("no tasks have no shape", () => {
  expect(shapeOf([])).toEqual({ stages: [], widest: 0, longestPath: [] });
});

test.each([
  ["src/a.ts", "./src/a.ts", true],
  ["src", "src/a/b.ts", true],
  ["src/*.ts", "src/a.ts", true],
  ["src/**", "src/a/b.ts", true],
  ["**/*.test.ts", "src/*.ts", true],
  ["src/{a,b}.ts", "src/a.ts", true],
  ["src/a", "src/ab", false],
  ["src/*.ts", "src/a.css", false],
  ["src/*.ts", "src/a/b.ts", false],
  ["**/*.md", "src/a.ts", false],
  ["app/[id].tsx", "app/i.tsx", false],
])("%s and %s overlap: %s", (one, other, overlap) => {
  expect([pathsOverlap(one, other), pathsOverlap(other, one)]).toEqual([overlap, overlap]);
});
