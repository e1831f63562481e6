import { describeCheck } from "../../core/contract.ts";
import type { Failure } from "../../core/failure.ts";
import { treeOf } from "../../git/refs.ts";
import { reconcile } from "../decide/reconcile.ts";
import type { CheckResult } from "../executor.ts";
import { cannotRun } from "../judging/check-failures.ts";
import { namesAnyFile } from "../judging/command-words.ts";
import { runChecks } from "../judging/run-checks.ts";
import type { RunContext } from "../run-context.ts";
import type { EngineEvent } from "../state/events.ts";
import { isDone } from "../state/task-record.ts";
import { type Survey, surveyBranch } from "./survey-branch.ts";

/**
 * Sets the run's branch on the target, at the start and whenever someone else has moved the target,
 * and finds out which checks are red there.
 */
export async function syncBranch(context: RunContext, signal: AbortSignal): Promise<EngineEvent[]> {
  const { state, repository } = context;
  const isStart = state.run.head === undefined;
  const withdrawals = state.run.withdrawn?.length;
  const survey = await surveyBranch(repository, state);
  if (survey.head.target === undefined && state.run.head?.target !== undefined) {
    return [{ type: "run.blocked", failure: vanished(context) }];
  }
  if (survey.needsRebase) return [{ type: "run.blocked", failure: diverged(context) }];

  const { tip } = survey.head;
  const [outcome] = await Promise.all([
    checkTip(context, survey, signal),
    isStart && context.executor.warmUp(tip, slotsWanted(context, survey)),
  ]);
  if ("failure" in outcome) return [{ type: "run.blocked", failure: outcome.failure }];

  const dropped = isStart && tip === survey.head.landed ? await askWhichToDrop(context, outcome.red) : [];
  return [
    {
      type: "branch.synced",
      head: { ...survey.head, red: outcome.red.filter((check) => !dropped.includes(check)) },
      placements: reconcile(state, survey.sighting),
      droppedChecks: [...state.run.droppedChecks, ...dropped],
      withdrawals,
    },
  ];
}

async function checkTip(
  context: RunContext,
  { head, sighting }: Survey,
  signal: AbortSignal,
): Promise<{ red: string[] } | { failure: Failure }> {
  const { state, repository } = context;
  const specs = [...state.tasks.keys()].flatMap((id) => state.findSpec(id) ?? []);
  // A branch found at the start may have been checked under other settings, or edited since.
  const unlanded = sighting.hasDiverged ? [] : specs.filter(({ digest }) => sighting.unlanded.has(digest));
  const subject = { commit: head.tip, tree: await treeOf(repository, head.tip) };
  const own = unlanded.map(({ contract }) => contract.checks);
  const outcome = await runChecks(context, { ...subject, purpose: "base", own, isExhaustive: true }, signal);
  if (outcome.setupFailure !== undefined) return { failure: outcome.setupFailure };

  const planned = specs.flatMap(({ contract }) => contract.files);
  const isBroken = ({ verdict, check }: CheckResult): boolean =>
    verdict === "unrunnable" && !namesAnyFile(check, planned);
  const broken = outcome.failures.find(isBroken);
  if (broken !== undefined) return { failure: cannotRun(broken) };
  return { red: [...new Set(outcome.failures.map(({ check }) => describeCheck(check)))] };
}

/** Only slots that the first tasks will take, and none that an adopted attempt may hold. */
function slotsWanted({ state, settings }: RunContext, { sighting }: Survey): number {
  const tasks = [...state.tasks.values()];
  if (tasks.some(({ isAttemptOpen }) => isAttemptOpen)) return 0;
  const first = tasks.filter(
    (task) => !isDone(task) && !sighting.onTarget.has(task.digest) && state.areNeedsMet(task.id),
  );
  return Math.min(settings.policy.jobs, first.length);
}

async function askWhichToDrop({ settings }: RunContext, red: string[]): Promise<string[]> {
  const dropped: string[] = [];
  for (const check of red) if (await settings.shouldDropRedCheck?.(check)) dropped.push(check);
  return dropped;
}

function vanished({ state }: RunContext): Failure {
  const { target } = state.run;
  return {
    kind: "branch-diverged",
    message: `The target, ${target}, was renamed or deleted.`,
    fix: `Bring ${target} back, or stop this run and run the plan on the other branch.`,
  };
}

function diverged({ state }: RunContext): Failure {
  const { branch, target } = state.run;
  return {
    kind: "branch-diverged",
    message: `${branch} has commits that Pawl did not make, and ${target} has moved on.`,
    fix: `Rebase ${branch} onto ${target}, or delete it to do its tasks again.`,
  };
}
