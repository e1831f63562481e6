import { toleratedRed } from "../../../src/engine/decide/merge-queue.ts";
import { attemptOf, workOf } from "../../../src/engine/state/task-record.ts";
import { SUITE } from "../world/checks.ts";
import { ownChecks, runChecks, SETUP_FAILURE } from "./run-checks.ts";

const REFUSALS = [
  ...["check-timeout", "weakened-check", "review-refused", "permission"].map((kind) => ({ kind })),
  ...["check-unrunnable", "check-blocked", "review-unavailable", "budget"].map((kind) => ({
    kind,
    rejudge: true,
  })),
  ...["rate-limited", "auth"].map((kind) => ({ kind, rejudge: true, provider: "reviewer" })),
  SETUP_FAILURE,
];

export function* judge(context, command, signal) {
  const { world, state } = context;
  const task = state.task(command.task);
  const work = workOf(task);
  const ruling = { task: task.id, contractVersion: task.contractVersion };
  const refuse = (failure) => [{ type: "task.failed", ...ruling, failure: { message: "No.", ...failure } }];
  const paths = world.git.changedPaths(work);
  const own = ownChecks(state, [task.id]);
  const tolerated = toleratedRed(state, task.id, attemptOf(task).baseRed);

  const red = yield* runChecks(context, work.commit, [...own, SUITE], signal);
  const failing = red.find((check) => !tolerated.includes(check));
  if (failing !== undefined)
    return refuse({ kind: paths.length === 0 ? "no-change" : "check-failed", message: failing });
  if (world.goesWrong(0.5)) return refuse(world.dice.pick(REFUSALS));

  // With no check of its own, only a reviewer can accept a task that changed nothing.
  if (paths.length === 0 && own.length === 0 && !task.isReopened) {
    const review = { question: "no-change", verdict: "accept", reason: "", usage: { costUsd: 0.1 } };
    context.record({ type: "review.ended", task: task.id, attemptId: attemptOf(task).id, review });
  }
  world.judged.add(`${task.digest} ${work.tree}`);
  yield "after the judgement";
  if (paths.length === 0) return [{ type: "task.verified", ...ruling, reason: "It needed no change." }];
  return [{ type: "task.accepted", ...ruling, tree: work.tree, paths }];
}
