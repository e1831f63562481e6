import { expect, test } from "vitest";
import { Bench } from "./bench.ts";
import { specOf } from "./specs.ts";

const benchWith = (budget) => new Bench([specOf("1"), specOf("2")], { jobs: 1, waitsForGates: true, budget });

test("an attempt is given what is left of the tightest budget", () => {
  const bench = benchWith({ task: 4, run: 5 });
  expect(bench.task("1").attempt.budgetUsd).toBe(4);
  bench.endAttempt("1", { how: "finished" }, 3);
  expect(bench.task("2").attempt.budgetUsd).toBe(2);
});

test("a task's spent budget stops only that task", () => {
  const bench = benchWith({ task: 1 });
  bench.fail("1", "check-failed", {}, 1);
  expect([bench.gates, bench.started]).toEqual([["budget:task:1"], ["1", "2"]]);
});

test("the run's spent budget opens one gate, and a yes allows one budget more", () => {
  const bench = benchWith({ run: 1 });
  bench.fail("1", "check-failed", {}, 1.5);
  expect([bench.gates, bench.started]).toEqual([["budget:run"], ["1"]]);
  bench.answer("budget:run", "continue");
  expect(bench.task("1")).toMatchObject({ state: "running", attempt: { budgetUsd: 1 } });
});

test("the day's gate goes with the day", () => {
  const bench = benchWith({ day: 1 });
  bench.today = { date: "Monday", spentUsd: 1 };
  bench.endAttempt("1");
  expect(bench.gates).toEqual(["budget:day:Monday"]);
  bench.today = { date: "Tuesday", spentUsd: 0 };
  bench.tell();
  expect([bench.gates, bench.started]).toEqual([[], ["1", "2"]]);
});

test("a raised budget does not pass to another task that takes the same number", () => {
  const bench = benchWith({ task: 1 });
  bench.fail("1", "check-failed", {}, 1);
  bench.answer("budget:task:1", "continue");
  const next = bench.restart([
    specOf("1", { digest: "new" }),
    specOf("2"),
    specOf("3", { digest: "digest-1" }),
  ]);
  next.endAttempt("2");
  expect(next.task("1").attempt.budgetUsd).toBe(1);
});
