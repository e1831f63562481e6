import { InputError } from "../../core/errors.ts";
import { refuseUnlessRetriable, retryTask } from "../../engine/retry-task.ts";
import { isUnfinished, type RunRecord } from "../../engine/state/run-record.ts";
import { amendTask } from "../../engine/steer-task.ts";
import { findRun, findTask } from "../../engine/store/run-queries.ts";
import { readDefinitions } from "../../engine/store/trail.ts";
import type { Journal } from "../../journal/journal.ts";
import { applyAmendments, readPlanOrder, recordPlanEvent } from "../../plans/run/plan-orders.ts";
import type { RunOptions } from "../options.ts";
import type { Session } from "../session.ts";
import { isRunLive } from "./list-actions.ts";

/**
 * Adds the operator's words to a task's contract, and returns its new version. They hold for every later start,
 * until the task's text changes. The caller holds a transaction.
 */
export function amendPlanTask(session: Session, run: RunRecord, id: string, message: string): number {
  const { journal } = session;
  refuseUnlessPlan(journal, run);
  recordAmendment(journal, run.id, findTask(journal, run.id, id).digest, message);
  for (const { spec } of readDefinitions(journal, run.id, id))
    amendTask(session, run.id, applyAmendments(journal, run.id, spec));
  return findTask(journal, run.id, id).contractVersion;
}

/** Readies a task, or all that failed, for another try. Returns how to start the run, unless its runner will see to it. */
export function preparePlanRetry(
  session: Session,
  { id: runId }: RunRecord,
  { task: id, message }: { task?: string; message?: string },
): RunOptions | undefined {
  const { journal } = session;
  return journal.transaction(() => {
    const run = findRun(journal, runId);
    refuseUnlessPlan(journal, run);
    const start = isRunLive(session, run) ? undefined : recallStart(journal, run);
    if (id === undefined) {
      if (start === undefined)
        throw new InputError({ message: `Run ${run.id} is running.`, fix: "Name a task with --task." });
      return start;
    }

    const task = findTask(journal, run.id, id);
    refuseUnlessRetriable(task);
    // A new start of a finished run gives every failed task a fresh ladder, and reads the amendments.
    if (!isUnfinished(run)) {
      if (message !== undefined) recordAmendment(journal, run.id, task.digest, message);
      return start;
    }
    retryTask(journal, run.id, id);
    if (message !== undefined) amendPlanTask(session, run, id, message);
    return start;
  });
}

function recordAmendment(journal: Journal, run: string, digest: string, message: string): void {
  recordPlanEvent(journal, run, { type: "plan.amended", digest, message });
}

export function recallStart(journal: Journal, run: RunRecord): RunOptions {
  const order = readPlanOrder(journal, run.id);
  if (order?.options !== undefined) return order.options as RunOptions;
  throw new InputError({
    message: `Run ${run.id} was started by a loop, with a secret in its flags, or with --notify-command, so Pawl has no start to repeat.`,
    fix: `Run \`pawl run ${run.source}\` again with the same flags, or run its loop.`,
  });
}

function refuseUnlessPlan(journal: Journal, run: RunRecord): void {
  if (readPlanOrder(journal, run.id) !== undefined) return;
  throw new InputError({
    message: `Pawl has no record of a \`pawl run\` that started ${run.id}.`,
    fix: `Change or start its source, ${run.source}, in the way that started it.`,
  });
}
