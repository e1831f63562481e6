import { expect, test } from "vitest";
import { planAmendment, planSupersession } from "../../../src/engine/decide/steer.ts";
import { Bench } from "./bench.ts";
import { specOf } from "./specs.ts";

/** Task 1 has passed and waits for approval; task 2 is at work. */
function submitted() {
  const bench = new Bench([specOf("1", { needsApproval: true }), specOf("2")]);
  bench.enqueue("1");
  return bench;
}

test("work that needs approval is neither queued nor verified before it, and other work goes on", () => {
  const bench = submitted();
  expect([bench.task("1").state, bench.batch]).toEqual(["waiting", undefined]);
  expect([bench.runToEnd().outcome, bench.task("2").state]).toEqual(["waiting", "landed"]);

  const unchanged = new Bench([specOf("1", { needsApproval: true })]);
  unchanged.endAttempt("1");
  unchanged.end("task:1", { type: "task.verified", task: "1", contractVersion: 1, reason: "No change." });
  expect(unchanged.task("1").state).toBe("waiting");
});

test.each([{ tree: "resolved" }, { digest: "another report" }])(
  "an approval is void after %j",
  ({ tree, digest }) => {
    const bench = submitted();
    bench.answer("task:1", "approve");
    bench.accept("1");
    expect(bench.batch).toEqual(["1"]);

    const failure = { kind: "conflict", message: "It conflicts." };
    bench.end("branch", { type: "task.failed", task: "1", contractVersion: 1, failure });
    const { work, attempt } = bench.task("1");
    const result = { work: { ...work, tree: tree ?? work.tree }, report: digest && { file: "", digest } };
    const ended = { type: "attempt.ended", task: "1", attemptId: attempt.id, end: { how: "finished" } };
    bench.end("task:1", { ...ended, ...result, denials: [] });
    bench.accept("1");
    expect([bench.batch, bench.gates]).toEqual([undefined, ["task:1"]]);
  },
);

test.each([
  [
    "request-changes",
    { state: "quarantined", refusal: { failure: { kind: "changes-requested", detail: "Why" } } },
  ],
  ["reject", { state: "canceled", reason: "The operator rejected it. Why" }],
])("%s ends the task, and keeps its work", (choice, ending) => {
  const bench = submitted();
  bench.answer("task:1", choice, "Why");
  expect(bench.task("1")).toMatchObject({ ...ending, work: { ref: "ref-1" }, approval: { choice } });
});

test.each([
  ["agent-idle", "running"],
  ["conflict", "running"],
  ["check-failed", "quarantined"],
  ["review-refused", "quarantined"],
])("where refusals end a task, %s leaves it %s", (kind, state) => {
  const bench = new Bench([specOf("1")], { endsOnRefusal: true });
  bench.fail("1", kind);
  expect([bench.task("1").state, bench.task("1").refusal !== undefined]).toEqual([
    state,
    state !== "running",
  ]);
});

test("`fail` counts a blocked check as a failed one", () => {
  const bench = new Bench([specOf("1")]);
  bench.fail("1", "check-blocked", { rejudge: true });
  bench.answer("task:1", "fail");
  expect(bench.task("1").rounds).toMatchObject([{ repair: "revise", failure: "check-failed" }]);
});

test("an amendment ends an allowance, and the same text is no amendment", () => {
  const bench = new Bench([specOf("1")]);
  bench.fail("1", "needs-confirmation", { actions: [{ class: "publish", command: "git push" }] });
  bench.answer("task:1", "allow");
  expect(bench.task("1").confirmations).toEqual({ publish: true });
  expect(planAmendment(bench.state.run, bench.task("1"), specOf("1"))).toEqual([]);

  bench.tell(...planAmendment(bench.state.run, bench.task("1"), specOf("1", { digest: "new", version: 5 })));
  bench.endAttempt("1", { how: "stopped" });
  expect(bench.task("1")).toMatchObject({ contractVersion: 5, confirmations: undefined });
});

test("a superseded task stays so through a passing batch and a new start, unless it is already landing", () => {
  const bench = new Bench([specOf("1")]);
  bench.enqueue("1");
  bench.integrate(...planSupersession(bench.state.run, bench.task("1"), "Replaced."));
  expect([...bench.underWay.values()]).toMatchObject([{ do: "sync" }]);
  expect(bench.restart([specOf("1")]).task("1").state).toBe("superseded");

  const landing = new Bench([specOf("1")]);
  landing.enqueue("1");
  landing.integrate();
  landing.tell({ type: "advance.started", from: "base", to: "tip-1" });
  expect(() => planSupersession(landing.state.run, landing.task("1"), "")).toThrow("already landing");
});
