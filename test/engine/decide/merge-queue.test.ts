import { expect, test } from "vitest";
import { tasksToRecheck } from "../../../src/engine/decide/merge-queue.ts";
import { Bench } from "./bench.ts";
import { specOf } from "./specs.ts";

/** Task 0 is integrated; the others were accepted while its batch was under way. */
function queueOf(...specs) {
  const bench = new Bench([specOf("0"), ...specs], { jobs: 9 });
  for (const id of bench.started) bench.enqueue(id);
  bench.integrate();
  return bench;
}

test("a refused batch is halved until the culprit stands alone, and then the rest go together", () => {
  const bench = queueOf(...["1", "2", "3", "4", "5", "6"].map((id) => specOf(id)));
  const batches = [];
  while (bench.batch !== undefined) {
    const tasks = bench.batch;
    batches.push(tasks.join(""));
    const failure = { kind: "conflict", message: "It fails merged." };
    if (!tasks.includes("3")) bench.integrate();
    else if (tasks.length > 1) bench.end("branch", { type: "batch.refused", tasks, reason: "Red." });
    else bench.end("branch", { type: "task.failed", task: "3", contractVersion: 1, failure });
  }
  expect(batches).toEqual(["123456", "123", "12", "3", "456"]);
  expect(bench.task("3").attempt).toMatchObject({ action: "resolve-conflict", base: "tip-2" });
});

test("a tests-first task goes alone", () => {
  const bench = queueOf(specOf("1"), specOf("2", { leavesRed: true }), specOf("3"));
  expect(bench.batch).toEqual(["1"]);
  bench.integrate();
  expect(bench.batch).toEqual(["2"]);
});

test("a batch rechecks the tasks that were integrated since its first attempt began", () => {
  const bench = queueOf(specOf("1"), specOf("2", { needs: ["0"] }));
  bench.integrate();
  expect(tasksToRecheck(bench.state, ["2"])).toEqual(["1"]);
});

test("work found on the run's branch goes back to the queue after a gate", () => {
  const bench = new Bench([specOf("1", { needs: ["2"] }), specOf("2")], { waitsForGates: true });
  const work = { base: "base", commit: "old", tree: "tree", ref: "ref", message: "" };
  bench.sync([{ task: "1", contractVersion: 1, is: "queued", work, order: 0 }]);
  bench.enqueue("2");
  bench.integrate();
  const failure = { kind: "setup-failed", message: "No network.", rejudge: true };
  bench.end("branch", { type: "task.failed", task: "1", contractVersion: 1, failure });
  bench.answer("task:1", "retry");
  expect(bench.batch).toEqual(["1"]);
});

test("a regression's repair waits for a move of the target that is under way", () => {
  const bench = queueOf();
  bench.end("branch", { type: "task.reopened", task: "0", failure: { kind: "regression", message: "Red." } });
  bench.enqueue("0");
  expect(bench.batch).toBeUndefined();
  bench.end("target", { type: "advance.done", to: "tip-1", tasks: ["0"] });
  expect(bench.batch).toEqual(["0"]);
});
