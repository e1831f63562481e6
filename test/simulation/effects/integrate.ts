import { tasksToRecheck, toleratedRed } from "../../../src/engine/decide/merge-queue.ts";
import { headOf } from "../../../src/engine/state/run-record.ts";
import { workOf } from "../../../src/engine/state/task-record.ts";
import { passes, SUITE } from "../world/checks.ts";
import { ownChecks, runChecks, SETUP_FAILURE } from "./run-checks.ts";

const failed = ({ id, contractVersion }, failure) => ({
  type: "task.failed",
  task: id,
  contractVersion,
  failure,
});

export function* integrate(context, command, signal) {
  const { world, state } = context;
  const head = headOf(state.run);
  const batch = command.tasks.map((id) => state.task(id));
  const { stack, refusals } = buildStack(world, batch, head.tip);
  yield "after stacking";
  const top = stack.at(-1);
  if (top === undefined) return refusals;

  const tasks = stack.map(({ task }) => task.id);
  context.record({ type: "batch.started", tasks, from: head.tip, to: top.commit });
  const before = world.git.files(head.tip);
  const earlier = ownChecks(state, tasksToRecheck(state, tasks)).filter((check) => passes(check, before));
  const tolerated = toleratedRed(state, top.task.id, head.red);
  const red = yield* runChecks(context, top.commit, [...ownChecks(state, tasks), ...earlier, SUITE], signal);

  const failing = red.find((check) => check !== SUITE || !tolerated.includes(check));
  const failure = world.goesWrong(0.3) ? SETUP_FAILURE : failing && { kind: "conflict", message: failing };
  if (failure && stack.length === 1) return [...refusals, failed(top.task, failure)];
  if (failure) return [...refusals, { type: "batch.refused", tasks, reason: failure.message }];
  if (stack.some(({ task }) => state.tasks.get(task.id)?.queued !== task.queued)) return refusals;

  for (const { commit } of stack) world.certified.add(commit);
  world.git.refs.set(state.run.branch, top.commit);
  yield "after the run's branch moved";
  const commits = stack.map(({ task, commit }) => ({ task: task.id, commit }));
  return [
    ...refusals,
    { type: "batch.integrated", batch: state.run.batches + 1, tip: top.commit, red, commits },
  ];
}

function buildStack(world, tasks, tip: string) {
  const stack = [];
  const refusals = [];
  for (const task of tasks) {
    const work = workOf(task);
    const parent = stack.at(-1)?.commit ?? tip;
    const { files, conflicts } = world.git.replay(work, parent);
    if (world.goesWrong(0.1)) refusals.push(failed(task, { kind: "guard-refused", message: "No." }));
    else if (conflicts.length === 0)
      stack.push({ task, commit: world.git.commit(parent, files, work.message) });
    else if (stack.length === 0)
      refusals.push(failed(task, { kind: "conflict", message: "It conflicts.", paths: conflicts }));
  }
  return { stack, refusals };
}
