import { describeCheck } from "../../core/contract.ts";
import { branchRef, resolveCommit, treeOf } from "../../git/refs.ts";
import type { CheckResult } from "../executor.ts";
import { describeResult } from "../judging/check-failures.ts";
import { runChecks } from "../judging/run-checks.ts";
import type { RunContext } from "../run-context.ts";
import type { EngineEvent } from "../state/events.ts";
import { headOf } from "../state/run-record.ts";
import type { TaskRecord } from "../state/task-record.ts";

/** Before success, every task's checks run on the final tree. A task whose checks no longer pass is reopened. */
export async function checkFinalTree(context: RunContext, signal: AbortSignal): Promise<EngineEvent[]> {
  const { state, repository } = context;
  const { tip } = headOf(state.run);
  const tasks = [...state.tasks.values()];
  const own = tasks.map(({ id }) => state.spec(id).contract.checks);
  const order = {
    commit: tip,
    tree: await treeOf(repository, tip),
    purpose: "final",
    own,
    isExhaustive: true,
  };
  const { setupFailure, failures } = await runChecks(
    context,
    { ...order, tolerated: state.run.inheritedRed },
    signal,
  );
  if (setupFailure !== undefined) return [{ type: "run.blocked", failure: setupFailure }];

  const target = await resolveCommit(repository, branchRef(state.run.target));
  if (target !== tip && target !== headOf(state.run).target && target !== state.run.moveIntent?.to)
    return [{ type: "target.moved" }];

  // One at a time, as a repair often mends the other failures too.
  for (const result of failures) {
    const owner = findOwner(context, tasks, result);
    if (owner === undefined) continue;
    const message = `On the final tree, ${describeResult(result)}`;
    return [
      {
        type: "task.reopened",
        task: owner.id,
        failure: { kind: "regression", message, detail: result.tail },
      },
    ];
  }
  return [{ type: "final.checked", tip, red: failures.map(({ check }) => describeCheck(check)) }];
}

/** A task answers for its own checks. For the repository's, the last task answers, unless it was to leave them red. */
function findOwner({ state }: RunContext, tasks: TaskRecord[], result: CheckResult): TaskRecord | undefined {
  const name = describeCheck(result.check);
  const owner = tasks.find(({ id }) =>
    state.spec(id).contract.checks.some((check) => describeCheck(check) === name),
  );
  if (owner !== undefined) return owner;
  const last = tasks.findLast(({ integratedInBatch }) => integratedInBatch === state.run.batches);
  return last === undefined || state.spec(last.id).contract.leavesRed ? undefined : last;
}
