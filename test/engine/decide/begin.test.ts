import { describe, expect, test } from "vitest";
import { Bench } from "./bench.ts";
import { specOf } from "./specs.ts";

const ONE = [specOf("1")];
const TWO = [specOf("1"), specOf("2")];

function quarantine(bench: Bench, id: string) {
  for (let round = 0; round < 3; round++) bench.fail(id, "agent-crash");
}

describe("after a crash", () => {
  test("the dead run attempt gets its ending; the ladder, the spend and the open attempt carry over", () => {
    const bench = new Bench(ONE);
    bench.fail("1", "agent-idle", {}, 2);
    const next = bench.restart(ONE);
    expect(next.events[0]).toMatchObject({ type: "run.done", attempt: 1, outcome: "crashed" });
    expect(next.task("1")).toMatchObject({ rounds: [{ repair: "resume" }], attempt: { id: "1.2" } });
    expect([next.state.run.spentUsd, next.started, [...next.underWay.keys()]]).toEqual([2, [], ["task:1"]]);
  });

  test("quarantine stands, but a task that no longer needs the failed one runs", () => {
    const bench = new Bench([...TWO, specOf("3", { needs: ["1"] })]);
    quarantine(bench, "1");
    const next = bench.restart([...TWO, specOf("3")]);
    expect([next.task("1").state, next.started]).toEqual(["quarantined", ["3"]]);
  });

  test.each(["running", "canceled"])(
    "a %s task that left the plan goes once its agent is stopped",
    (state) => {
      const bench = new Bench(TWO);
      if (state === "canceled") bench.tell({ type: "task.ended", task: "2", state, reason: "Canceled." });
      const next = bench.restart(ONE);
      expect(next.aborted).toEqual(["task:2"]);
      next.endAttempt("2", { how: "stopped" });
      expect([next.runToEnd().outcome, next.state.tasks.size]).toEqual(["success", 1]);
    },
  );

  test("a task that takes over a number stops its agent, and inherits none of its work", () => {
    const next = new Bench(ONE).restart([
      specOf("1", { digest: "new" }),
      specOf("2", { digest: "digest-1" }),
    ]);
    expect(next.aborted).toEqual(["task:1"]);
    next.endAttempt("1", { how: "stopped" });
    expect(next.task("1").attempt).toMatchObject({ id: "2.1", action: "start" });
    expect(next.task("1").work).toBeUndefined();
  });
});

test("after a failed run, the ladder and the budget are fresh", () => {
  const bench = new Bench(ONE);
  bench.fail("1", "check-failed", {}, 2);
  quarantine(bench, "1");
  const next = bench.restart(ONE);
  expect(next.task("1")).toMatchObject({ state: "running", rounds: [], spentUsd: 0 });
  expect(next.state.run).toMatchObject({ resumes: false, spentUsd: 0, spend: { costUsd: 2 } });
});

test("a landed task stays done, unless its text changed, which is reported", () => {
  const bench = new Bench(TWO);
  bench.runToEnd();
  const next = bench.restart([specOf("1"), specOf("2", { digest: "new" })]);
  expect([next.task("1").state, next.started, next.task("2").contractVersion]).toEqual(["landed", ["2"], 2]);
  expect(next.events.filter(({ type }) => type === "run.warned")).toHaveLength(1);
});

describe("after a run that ended waiting", () => {
  function waitingOn(kind: string, endSecond = (bench: Bench) => quarantine(bench, "2")) {
    const bench = new Bench(TWO);
    endSecond(bench);
    bench.fail("1", kind);
    return bench;
  }

  test("a question stands, and a quarantined task is tried again", () => {
    const next = waitingOn("needs-input").restart(TWO);
    expect([next.gates, next.started]).toEqual([["task:1"], ["2"]]);
  });

  test("a fault is tried again", () => {
    expect(waitingOn("auth").restart(TWO).task("1").state).toBe("running");
  });

  test("a canceled task stays canceled", () => {
    const bench = waitingOn("needs-input", (each) => {
      each.tell({ type: "task.ended", task: "2", state: "canceled", reason: "Canceled." });
      each.endAttempt("2", { how: "stopped" });
    });
    expect(bench.restart(TWO).task("2").state).toBe("canceled");
  });

  test.each([
    ["reaches the task that asked", "digest-1", "Blue."],
    ["does not reach a task whose text changed", "new", undefined],
  ])("an answer %s", (_, digest, heard) => {
    const { state } = waitingOn("needs-input");
    const answer = { choice: "reply", text: "Blue." };
    state.apply({ type: "gate.answered", id: state.run.gates["task:1"].gate.id, answer }, 0);
    const next = new Bench([specOf("1", { digest })], {}, { run: state.run, tasks: [state.task("1")] });
    expect([next.started, next.task("1").brief.answer, next.gates]).toEqual([["1"], heard, []]);
  });
});
