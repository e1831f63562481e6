import { type Check, describeCheck } from "../../core/contract.ts";
import type { Failure } from "../../core/failure.ts";
import { listSome } from "../../core/text.ts";
import { createCommit, replayCommit } from "../../git/commits.ts";
import { treeOf } from "../../git/refs.ts";
import { diffTrees } from "../../git/trees.ts";
import { tasksToRecheck, toleratedRed } from "../decide/merge-queue.ts";
import { describeResult, explainSetupFailure } from "../judging/check-failures.ts";
import { type ChecksOutcome, runChecks } from "../judging/run-checks.ts";
import type { RunContext } from "../run-context.ts";
import type { EngineEvent } from "../state/events.ts";
import { headOf } from "../state/run-record.ts";
import { type TaskRecord, workOf } from "../state/task-record.ts";
import { moveRunBranch } from "./run-branch.ts";

/** A task as one commit on top of those before it in the batch. */
interface Stacked {
  task: TaskRecord;
  commit: string;
  tree: string;
}

/** Stacks the tasks on the run's branch, and moves that branch if the checks pass on the top of the stack. */
export async function integrateBatch(
  context: RunContext,
  ids: string[],
  signal: AbortSignal,
): Promise<EngineEvent[]> {
  const { state, repository } = context;
  const { stack, refusals } = await buildStack(
    context,
    ids.map((id) => state.task(id)),
  );
  const top = stack.at(-1);
  if (top === undefined) return refusals;

  const tasks = stack.map(({ task }) => task.id);
  context.record({ type: "batch.started", tasks, from: headOf(state.run).tip, to: top.commit });
  const outcome = await checkStack(context, tasks, top, signal);
  const failure = explain(top.task, outcome);
  if (failure !== undefined) {
    return [
      ...refusals,
      stack.length === 1
        ? failed(top.task, failure)
        : { type: "batch.refused", tasks, reason: failure.message },
    ];
  }
  // One of them was canceled or amended meanwhile. The rest are still queued.
  if (stack.some(({ task }) => state.tasks.get(task.id)?.queued !== task.queued)) return refusals;

  const hindrance = await moveRunBranch(repository, state.run, top.commit);
  if (hindrance !== undefined) return [...refusals, hindrance];
  const commits = stack.map(({ task, commit }) => ({ task: task.id, commit }));
  return [
    ...refusals,
    {
      type: "batch.integrated",
      batch: state.run.batches + 1,
      tip: top.commit,
      red: outcome.stillRed,
      commits,
    },
  ];
}

async function buildStack(
  context: RunContext,
  tasks: TaskRecord[],
): Promise<{ stack: Stacked[]; refusals: EngineEvent[] }> {
  const { repository, state } = context;
  const stack: Stacked[] = [];
  const refusals: EngineEvent[] = [];
  for (const task of tasks) {
    const refusal = await askGuards(context, task);
    if (refusal !== undefined) {
      refusals.push(failed(task, { kind: "guard-refused", message: refusal }));
      continue;
    }
    const work = workOf(task);
    const parent = stack.at(-1)?.commit ?? headOf(state.run).tip;
    const { tree, isClean, conflicts } = await replayCommit(repository, work, parent);
    if (isClean) {
      const commit = await createCommit(repository, {
        tree,
        parent,
        message: work.message,
        forLanding: true,
      });
      stack.push({ task, commit, tree });
    } else if (stack.length === 0) {
      const message = `It conflicts with work that came first, in ${listSome(conflicts)}.`;
      refusals.push(failed(task, { kind: "conflict", message, paths: conflicts }));
    }
    // A conflict further up the stack may be with a task that is about to fail; it waits for the next batch.
  }
  return { stack, refusals };
}

async function askGuards(
  { settings, repository, state }: RunContext,
  task: TaskRecord,
): Promise<string | undefined> {
  if (settings.guards.length === 0) return undefined;
  const { base, tree } = workOf(task);
  const changes = await diffTrees(repository, base, tree);
  return settings.guards
    .map((guard) => guard(state.spec(task.id), changes))
    .find((refusal) => refusal !== undefined);
}

async function checkStack(
  context: RunContext,
  tasks: string[],
  top: Stacked,
  signal: AbortSignal,
): Promise<ChecksOutcome> {
  const { state, repository } = context;
  const { tip, red } = headOf(state.run);
  const checksOf = (id: string): Check[] => state.findSpec(id)?.contract.checks ?? [];
  const own = tasks.map(checksOf);
  const others = tasksToRecheck(state, tasks).map(checksOf);
  const order = {
    commit: top.commit,
    tree: top.tree,
    purpose: "merge",
    tolerated: toleratedRed(state, top.task.id, red),
  };
  const outcome = await runChecks(context, { ...order, own: [...own, ...others] }, signal);

  const failing = new Set(outcome.failures.map(({ check }) => describeCheck(check)));
  const suspects = others.filter((suite) => suite.some((check) => failing.has(describeCheck(check))));
  if (tasks.length > 1 || suspects.length === 0) return outcome;

  // An earlier task's check may have been broken before this one came. The final check deals with that.
  const before = {
    commit: tip,
    tree: await treeOf(repository, tip),
    purpose: "base",
    own: suspects,
    isOwnOnly: true,
  };
  const broken = (await runChecks(context, before, signal)).failures.map(({ check }) => describeCheck(check));
  if (broken.length === 0) return outcome;
  const sound = others.filter((suite) => !suite.some((check) => broken.includes(describeCheck(check))));
  return runChecks(context, { ...order, own: [...own, ...sound] }, signal);
}

function explain(task: TaskRecord, { setupFailure, failures }: ChecksOutcome): Failure | undefined {
  const setup = setupFailure && explainSetupFailure(setupFailure, task.queued?.paths ?? []);
  if (setup?.kind === "setup-failed") return setup;
  const [result] = failures;
  const cause = setup ?? (result && { message: describeResult(result), detail: result.tail });
  return (
    cause && {
      kind: "conflict",
      message: `It passes alone, but merged with the other work: ${cause.message}`,
      detail: cause.detail,
    }
  );
}

function failed({ id, contractVersion }: TaskRecord, failure: Failure): EngineEvent {
  return { type: "task.failed", task: id, contractVersion, failure };
}
