import type { Check } from "../../core/contract.ts";
import type { Failure } from "../../core/failure.ts";
import { listSome } from "../../core/text.ts";
import { createCommit } from "../../git/commits.ts";
import { toleratedRed } from "../decide/merge-queue.ts";
import { attemptOf } from "../state/task-record.ts";
import type { Case } from "./case.ts";
import { describeResult } from "./check-failures.ts";
import { onlyAddsToTests, restoreOriginalChecks, restoreOriginalsOf } from "./original-checks.ts";
import { askReviewer } from "./review.ts";
import { type ChecksOrder, runChecks } from "./run-checks.ts";

export async function refuseWeakenedChecks(subject: Case): Promise<Failure | undefined> {
  return (await refuseFailingOriginals(subject)) ?? (await refuseChangedSealedChecks(subject));
}

/** No run can show that the change is harmless, so the reviewer is asked about any. */
async function refuseChangedSealedChecks(subject: Case): Promise<Failure | undefined> {
  const { context, task, signal } = subject;
  const { sealedChecks = [] } = context.settings;
  if (sealedChecks.length === 0) return undefined;
  const original = await restoreOriginalsOf(context.repository, subject, sealedChecks);
  if (original === undefined) return undefined;

  const commands = listSome(sealedChecks.map(({ command }) => `\`${command}\``));
  const message = `It changed ${listSome(original.paths)}, on which ${commands} may depend. Undo that.`;
  const refusal: Failure = { kind: "weakened-check", message };
  return askReviewer(context, task, { question: "changed-checks", refusal }, signal);
}

/** What passes on the task's tree must also pass with the tests and scripts that it found. */
async function refuseFailingOriginals(subject: Case): Promise<Failure | undefined> {
  const { context, task, contract, work, changes, signal } = subject;
  const { repository, settings } = context;
  const repositoryChecks = [...settings.checks, ...(settings.laterChecks ?? [])];
  if (task.isUnverified && repositoryChecks.length === 0) return undefined;
  const original = await restoreOriginalChecks(repository, { work, changes, contract, repositoryChecks });
  if (original === undefined) return undefined;

  // Red that is tolerated could hide the very test that was taken out.
  const isHarmless = await onlyAddsToTests(repository, original, work);
  const tolerated = isHarmless ? await findStillRed(subject) : [];
  const own = [contract.checks, ...(await findBindingLaterChecks(subject))];
  const { tree, paths } = original;
  const commit = await createCommit(repository, {
    tree,
    parent: work.base,
    message: "With the original checks",
  });
  const order = { commit, tree, purpose: "original-checks", task: task.id, own, tolerated };
  const { setupFailure, failures } = await runChecks(context, order, signal);
  if (setupFailure?.kind === "check-blocked") return setupFailure;
  const cause =
    setupFailure ?? (failures[0] && { message: describeResult(failures[0]), detail: failures[0].tail });
  if (cause === undefined) return undefined;

  const message = `It changed ${listSome(paths)}; with the original, ${cause.message}`;
  const refusal: Failure = { kind: "weakened-check", message, detail: cause.detail };
  return askReviewer(context, task, { question: "changed-checks", refusal }, signal);
}

/** An added line may be a `skip`, so a check that the task turned green must be green with the originals too. */
async function findStillRed(subject: Case): Promise<string[]> {
  const { context, task, signal } = subject;
  const tolerated = toleratedRed(context.state, task.id, attemptOf(task).baseRed);
  return (await runChecks(context, { ...orderOf(subject), own: [], tolerated }, signal)).stillRed;
}

/** One that still fails is excused, unless the task has cut into it: a later task would pass what is left. */
async function findBindingLaterChecks(subject: Case): Promise<Check[][]> {
  const { context, signal } = subject;
  const checks = context.settings.laterChecks ?? [];
  const own = checks.map((check) => [check]);
  const { failures } = await runChecks(context, { ...orderOf(subject), own, isOwnOnly: true }, signal);
  const failing = new Set(failures.map(({ check }) => check.command));
  const binding: Check[][] = [];
  for (const check of checks) {
    if (!failing.has(check.command) || (await cutsInto(subject, check))) binding.push([check]);
  }
  return binding;
}

async function cutsInto(subject: Case, check: Check): Promise<boolean> {
  const { repository } = subject.context;
  const original = await restoreOriginalsOf(repository, subject, [check]);
  return original !== undefined && !(await onlyAddsToTests(repository, original, subject.work));
}

function orderOf({ task, work }: Case): Omit<ChecksOrder, "own"> {
  return { commit: work.commit, tree: work.tree, purpose: "task", task: task.id };
}
