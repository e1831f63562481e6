import { expect, test } from "vitest";
import type { CodeTask } from "../../../src/queues/code/code-task.ts";
import { findObjection, nextStepOf } from "../../../src/queues/code/readiness.ts";

function objectionTo(task: object, record: object) {
  const judgement = { outcome: "ready_to_apply", contractVersion: 1, commit: "c" };
  const approval = { choice: "approve", subject: { tree: "t" } };
  return findObjection({
    task: { id: "q1", amendments: [], judgement, ...task },
    record: { commit: "c", work: { tree: "t" }, needsApproval: true, approval, ...record },
    review: {},
  } as unknown as CodeTask);
}

test("a judgement and an approval count only for the very work that they were about", () => {
  expect(objectionTo({}, {})).toBeUndefined();
  expect(objectionTo({ amendments: [{}] }, {})).toContain("changed since");
  expect(objectionTo({}, { commit: "other" })).toContain("changed since");
  expect(objectionTo({}, { work: { tree: "other" } })).toContain("not been approved");
  expect(objectionTo({}, { approval: undefined })).toContain("not been approved");
});

test.for([
  ["ready_to_apply", {}, "task-autoflow"],
  ["ready_to_apply", { exported: { delta: { commit: "c" } } }, "patch-apply"],
  ["ready_to_apply", { applied: {} }, "worktree-cleanup"],
  ["needs_revision", { applied: {} }, "revision-next"],
] as const)("what is %s and has %j goes on with %s", ([outcome, review, command]) => {
  const next = outcome === "needs_revision" ? "revision-next" : "task-autoflow";
  const task = { id: "q1", amendments: [], judgement: { outcome, contractVersion: 1, commit: "c", next } };
  expect(nextStepOf({ task, record: { commit: "c" }, review } as unknown as CodeTask)).toContain(command);
});
