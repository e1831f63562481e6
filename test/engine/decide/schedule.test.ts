import { expect, test } from "vitest";
import { Bench } from "./bench.ts";
import { specOf } from "./specs.ts";

test("the longest remaining path starts first, then plan order", () => {
  const specs = [specOf("1"), specOf("2"), specOf("3"), specOf("4", { needs: ["3"] })];
  expect(new Bench(specs).started).toEqual(["3", "1", "2"]);
});

test("a free slot is refilled before the task that left it is judged", () => {
  const bench = new Bench([specOf("1"), specOf("2"), specOf("3")], { jobs: 2 });
  expect(bench.started).toEqual(["1", "2"]);
  bench.endAttempt("1");
  expect(bench.task("3").attempt.slot).toBe(1);
});

test("a repair goes before a longer path", () => {
  const specs = [specOf("1"), specOf("2"), specOf("3", { needs: ["1"] }), specOf("4", { needs: ["3"] })];
  const bench = new Bench(specs, { jobs: 1 });
  bench.enqueue("1");
  bench.integrate();
  bench.fail("2", "agent-idle");
  expect(bench.started).toEqual(["1", "2", "2"]);
});

test.each([
  ["a need", {}, { needs: ["1"] }],
  ["an earlier wave", { wave: 1 }, { wave: 2 }],
  ["a shared file", { files: ["src/*.ts"] }, { files: ["src/a.ts"] }],
])("%s holds a task back until the other is integrated", (_, first, second) => {
  const bench = new Bench([specOf("1", first), specOf("2", second), specOf("3")]);
  bench.enqueue("1");
  expect(bench.started).toEqual(["1", "3"]);
  bench.integrate();
  expect(bench.task("2").attempt.base).toBe("tip-1");
});

test("a failed task does not hold up the next wave", () => {
  const bench = new Bench([specOf("1", { wave: 1 }), specOf("2", { wave: 2 })]);
  for (let round = 0; round < 3; round++) bench.fail("1", "agent-crash");
  expect(bench.task("2").state).toBe("running");
});

test("a manual task becomes a gate, and its dependents go on once it is done", () => {
  const bench = new Bench([specOf("1", { manual: true }), specOf("2", { needs: ["1"] })], {
    waitsForGates: true,
  });
  expect(bench.started).toEqual([]);
  bench.answer("task:1", "done");
  expect(bench.started).toEqual(["2"]);
});
