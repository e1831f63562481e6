import { expect, test } from "vitest";
import { Bench } from "./bench.ts";
import { specOf } from "./specs.ts";

const AMENDMENT = {
  type: "task.defined",
  task: "1",
  spec: specOf("1", { digest: "amended" }),
  position: 0,
  contractVersion: 2,
  isUnverified: false,
  isFresh: false,
};

const REVISING = {
  state: "running",
  brief: { isAmended: true },
  work: { ref: "ref-1" },
  attempt: { action: "revise", contractVersion: 2 },
  rounds: [],
};

test("a running attempt is stopped, and its work is then revised, not judged", () => {
  const bench = new Bench([specOf("1")]);
  bench.tell(AMENDMENT);
  expect(bench.aborted).toEqual(["task:1"]);
  bench.endAttempt("1", { how: "stopped" });
  expect(bench.task("1")).toMatchObject(REVISING);
});

test.each([
  { type: "task.accepted", tree: "tree-1", paths: [] },
  { type: "task.verified", reason: "It needed no change." },
  { type: "task.failed", failure: { kind: "check-failed", message: "Red." } },
])("a judgement under way is stopped, and its $type counts for nothing", (ruling) => {
  const bench = new Bench([specOf("1")]);
  bench.endAttempt("1");
  bench.tell(AMENDMENT);
  expect(bench.aborted).toEqual(["task:1"]);
  bench.end("task:1", { ...ruling, task: "1", contractVersion: 1 });
  expect(bench.task("1")).toMatchObject(REVISING);
});

test("a queued task leaves the queue", () => {
  const bench = new Bench([specOf("1"), specOf("2")]);
  bench.enqueue("2");
  bench.enqueue("1");
  bench.tell(AMENDMENT);
  bench.integrate();
  expect(bench.batch).toBeUndefined();
  expect(bench.task("1")).toMatchObject(REVISING);
});

test("a batch that passes just then does not make the task done", () => {
  const bench = new Bench([specOf("1")]);
  bench.enqueue("1");
  bench.integrate(AMENDMENT);
  expect(bench.task("1")).toMatchObject(REVISING);
});

test("a commit that git showed just then does not make the task done", () => {
  const bench = new Bench([specOf("1")]);
  bench.tell(AMENDMENT);
  bench.sync([{ task: "1", contractVersion: 1, is: "landed", commit: "old" }]);
  expect(bench.task("1").state).toBe("running");
});
