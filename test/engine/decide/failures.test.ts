import { describe, expect, test } from "vitest";
import { Bench } from "./bench.ts";
import { specOf } from "./specs.ts";

/** The repairs that a task gets while it keeps failing, and the agent of each. */
function climb(kind: string, messageOf = (round: number) => `try ${round}`) {
  const bench = new Bench([specOf("1")], { fallbacks: [{ name: "codex" }] });
  const repairs = [];
  while (bench.task("1").state === "running") {
    bench.fail("1", kind, { message: messageOf(repairs.length) });
    const { state, attempt } = bench.task("1");
    repairs.push(state === "running" ? `${attempt.action} by ${attempt.provider}` : state);
  }
  return repairs;
}

describe("the repair table", () => {
  test.each(["agent-idle", "agent-timeout", "agent-crash"])("%s: resume, then redo", (kind) => {
    expect(climb(kind)).toEqual(["resume by claude", "redo-task by claude", "quarantined"]);
  });

  test.each([
    ...["check-failed", "check-timeout", "hook-failed", "no-change", "weakened-check"],
    ...["review-refused", "guard-refused", "regression"],
  ])("%s: revise twice, then redo on the fallback", (kind) => {
    expect(climb(kind)).toEqual([
      "revise by claude",
      "revise by claude",
      "redo-task by codex",
      "quarantined",
    ]);
  });

  test("conflict: resolve, then redo", () => {
    expect(climb("conflict")).toEqual(["resolve-conflict by claude", "redo-task by claude", "quarantined"]);
  });

  test("the same failure twice, timings aside, forces the next rung", () => {
    const repairs = climb("check-failed", (round) => `failed in ${round}.5s`);
    expect(repairs).toEqual(["revise by claude", "redo-task by codex", "quarantined"]);
  });

  test.each(["rate-limited", "provider-unavailable"])("%s: switch to the fallback, at no cost", (kind) => {
    const bench = new Bench([specOf("1")], { fallbacks: [{ name: "codex" }] });
    bench.fail("1", kind);
    expect(bench.task("1")).toMatchObject({ attempts: 1, rounds: [], attempt: { provider: "codex" } });
  });

  test.each([
    ["auth", "provider:claude"],
    ...["permission", "budget", "needs-input", "setup-failed", "check-unrunnable"].map((kind) => [
      kind,
      "task:1",
    ]),
  ])("%s: a gate, and no retry", (kind, gate) => {
    const bench = new Bench([specOf("1")]);
    bench.fail("1", kind);
    expect([bench.gates, bench.started, bench.state.run.ending.outcome]).toEqual([[gate], ["1"], "waiting"]);
  });
});

test("a redo starts clean", () => {
  const bench = new Bench([specOf("1")]);
  bench.fail("1", "agent-idle");
  expect(bench.task("1")).toMatchObject({ work: { ref: "ref-1" }, attempt: { resumesConversation: true } });
  bench.fail("1", "agent-idle");
  expect(bench.task("1")).toMatchObject({ work: undefined, attempt: { resumesConversation: false } });
});

test("a regression gets a repair even when the task had needed its whole ladder", () => {
  const bench = new Bench([specOf("1")]);
  for (let round = 0; round < 2; round++) bench.fail("1", "check-failed");
  bench.enqueue("1");
  bench.integrate();
  bench.end("branch", { type: "task.reopened", task: "1", failure: { kind: "regression", message: "Red." } });
  expect(bench.task("1")).toMatchObject({ state: "running", attempt: { action: "revise" } });
});

test("quarantine skips only dependents", () => {
  const bench = new Bench([
    specOf("1"),
    specOf("2", { needs: ["1"] }),
    specOf("3", { needs: ["2"] }),
    specOf("4"),
  ]);
  for (let round = 0; round < 3; round++) bench.fail("1", "agent-crash");
  expect(bench.runToEnd().outcome).toBe("failed");
  const states = [...bench.state.tasks.values()].map(({ state }) => state);
  expect(states).toEqual(["quarantined", "skipped", "skipped", "landed"]);
});

test("a lost conversation is free once, and after that a crash", () => {
  const bench = new Bench([specOf("1")]);
  bench.endAttempt("1", { how: "stopped" });
  bench.endAttempt("1", { how: "forgotten" });
  expect(bench.task("1").rounds).toEqual([]);
  bench.endAttempt("1", { how: "forgotten" });
  expect(bench.task("1").rounds).toMatchObject([{ failure: "agent-crash" }]);
});

test("a provider's gate is withdrawn when no task waits on it", () => {
  const bench = new Bench([specOf("1")], { waitsForGates: true });
  bench.fail("1", "auth");
  bench.tell({ type: "task.ended", task: "1", state: "canceled", reason: "Canceled." });
  expect([bench.gates, bench.state.run.ending.outcome]).toEqual([[], "failed"]);
});
