import type { Failure } from "../../core/failure.ts";
import { listSome } from "../../core/text.ts";
import { diffTrees, findConflictMarkers } from "../../git/trees.ts";
import { readProduct } from "../attempts/read-product.ts";
import { toleratedRed } from "../decide/merge-queue.ts";
import type { RunContext } from "../run-context.ts";
import { lacksApproval } from "../state/approval.ts";
import type { EngineEvent } from "../state/events.ts";
import { attemptOf, type TaskRecord, workOf } from "../state/task-record.ts";
import type { Case } from "./case.ts";
import { explainCheckFailure, explainSetupFailure } from "./check-failures.ts";
import { askReviewer } from "./review.ts";
import { type ChecksOrder, runChecks } from "./run-checks.ts";
import { refuseWeakenedChecks } from "./weakened-checks.ts";

// Enough for the merge queue to tell which tasks touch a contested file.
const MOST_PATHS_KEPT = 200;

/** Accepts the latest attempt's snapshot, or names its failure. Nothing that the agent said counts. */
export async function judgeTask(
  context: RunContext,
  id: string,
  signal: AbortSignal,
): Promise<EngineEvent[]> {
  const task = context.state.task(id);
  const { contract } = context.state.spec(id);
  const work = workOf(task);
  const changes = await diffTrees(context.repository, work.base, work.tree);
  const subject: Case = { context, task, contract, work, changes, signal };
  const ruling = { task: id, contractVersion: task.contractVersion };

  const failure = await findFailure(subject);
  if (failure !== undefined)
    return [{ type: "task.failed", ...ruling, failure: blameDenials(task, failure) }];
  const isExempt = changes.length === 0 && contract.approvesChangesOnly ? true : undefined;
  const isUnread = isUnreadReport(subject) || undefined;
  if (!isExempt && lacksApproval(task)) return [{ type: "task.submitted", ...ruling, isUnread }];
  const reason = task.report === undefined ? "It needed no change." : `Its report is ${task.report.file}.`;
  if (changes.length === 0) return [{ type: "task.verified", ...ruling, reason, isExempt, isUnread }];
  const paths = changes.slice(0, MOST_PATHS_KEPT).map(({ path }) => path);
  return [{ type: "task.accepted", ...ruling, tree: work.tree, paths }];
}

/** The repository's checks run only on a change, so they say nothing of a report that made none. */
function isUnreadReport({ context, contract, changes }: Case): boolean {
  const hasReader = contract.checks.length > 0 || context.settings.review !== undefined;
  return contract.product === "report" && changes.length === 0 && !hasReader;
}

function findFailure(subject: Case): Promise<Failure | undefined> {
  if (subject.contract.product === "report") return judgeReport(subject);
  return subject.changes.length === 0 ? judgeNoChange(subject) : judgeChanges(subject);
}

/** It needs no diff, but one that it makes is judged as any other. */
async function judgeReport(subject: Case): Promise<Failure | undefined> {
  if (readProduct(subject.task.report) === undefined)
    return { kind: "empty-report", message: "The agent left no report, an empty one, or one over 1 MB." };
  if (subject.changes.length > 0) return judgeChanges(subject);
  return (await refuseFailingChecks(subject, { isOwnOnly: true })) ?? (await refuseOnCriteria(subject));
}

async function judgeChanges(subject: Case): Promise<Failure | undefined> {
  return (
    (await refuseConflictMarkers(subject)) ??
    (await refuseFailingChecks(subject, {})) ??
    (await refuseWeakenedChecks(subject)) ??
    (await refuseOnCriteria(subject))
  );
}

async function judgeNoChange(subject: Case): Promise<Failure | undefined> {
  const { context, task, contract, signal } = subject;
  const noChange: Failure = { kind: "no-change", message: "The agent changed nothing." };
  const failure = await refuseFailingChecks(subject, { isOwnOnly: !task.isReopened });
  if (failure?.rejudge) return failure;
  if (failure !== undefined)
    return {
      ...noChange,
      message: `The agent changed nothing, and ${failure.message}`,
      detail: failure.detail,
    };

  // With no check of its own, a task that changed nothing has no evidence at all.
  const isProved = contract.checks.length > 0 && contract.files.length === 0 && contract.needsChange !== true;
  if (task.isReopened || isProved) return undefined;
  return askReviewer(context, task, { question: "no-change", refusal: noChange }, signal);
}

async function refuseConflictMarkers({ context, task, contract, work }: Case): Promise<Failure | undefined> {
  const isAboutMarkers = /conflict markers?|<{7}/i.test(contract.goal);
  const marked = await findConflictMarkers(context.repository, work.base, work.commit);
  const paths = marked.filter((path) => !isAboutMarkers || task.conflictPaths.includes(path));
  if (paths.length === 0) return undefined;
  const kind = task.brief.action === "resolve-conflict" ? "conflict" : "check-failed";
  return { kind, message: `Conflict markers remain in ${listSome(paths)}.` };
}

async function refuseFailingChecks(
  subject: Case,
  options: Partial<ChecksOrder>,
): Promise<Failure | undefined> {
  const { context, task, contract, work, changes, signal } = subject;
  const tolerated = toleratedRed(context.state, task.id, attemptOf(task).baseRed);
  const order = {
    commit: work.commit,
    tree: work.tree,
    purpose: "task",
    task: task.id,
    own: [contract.checks],
    tolerated,
  };
  const { setupFailure, failures } = await runChecks(context, { ...order, ...options }, signal);
  if (setupFailure !== undefined)
    return explainSetupFailure(
      setupFailure,
      changes.map(({ path }) => path),
    );
  return failures[0] && explainCheckFailure(failures[0], contract, changes);
}

async function refuseOnCriteria({ context, task, contract, signal }: Case): Promise<Failure | undefined> {
  const { review } = context.settings;
  // No check reads a report.
  const question = contract.product === "report" ? "report" : "criteria";
  const isChecked = question === "criteria" && contract.checks.length > 0;
  if (review === undefined || (review.when === "auto" && isChecked)) return undefined;
  const refusal: Failure = { kind: "review-refused", message: "The reviewer found the task not done." };
  return askReviewer(context, task, { question, refusal }, signal);
}

/** A denied permission counts only when judging fails too. Trying again would meet the same denial. */
function blameDenials({ denials }: TaskRecord, failure: Failure): Failure {
  if (denials.length === 0 || !["no-change", "check-failed", "empty-report"].includes(failure.kind))
    return failure;
  return {
    kind: "permission",
    message: `The agent was denied ${listSome(denials, 3)}. ${failure.message}`,
    detail: failure.detail,
    fix: "Allow that in the agent's own settings, install a sandbox (see `pawl doctor`), or pass --unconfined.",
  };
}
