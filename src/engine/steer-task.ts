import type { Places } from "../config/places.ts";
import type { TaskSpec } from "../core/contract.ts";
import type { Journal } from "../journal/journal.ts";
import { requestStop } from "../process/jobs/adopt-job.ts";
import { planAmendment, planSupersession } from "./decide/steer.ts";
import { discardUnusedSecrets } from "./discard-secrets.ts";
import { attemptFolderOf } from "./run-names.ts";
import type { EngineEvent } from "./state/events.ts";
import type { RunRecord } from "./state/run-record.ts";
import { attemptOf, type TaskRecord } from "./state/task-record.ts";
import { readRun, readTask } from "./store/run-queries.ts";

interface Home {
  journal: Journal;
  places: Places;
}

/**
 * Puts a task under a new contract, from any process. It keeps its id, its work and its agent's conversation.
 * A live runner goes on by itself; else the next `runTasks`, given the new spec, does.
 * Returns nothing when the run has not begun, and throws an `InputError` when the task has landed or failed.
 */
export function amendTask(home: Home, run: string, spec: TaskSpec): TaskRecord | undefined {
  return steer(home, run, spec.id, (record, task) => planAmendment(record, task, spec));
}

/**
 * Ends a task as `superseded`, from any process; it returns and throws as `amendTask` does.
 * While `isAttemptOpen`, its work is yet to be saved: by the live runner, or else by the next `runTasks`.
 */
export function supersedeTask(home: Home, run: string, id: string, reason: string): TaskRecord | undefined {
  return steer(home, run, id, (record, task) => planSupersession(record, task, reason));
}

function steer(
  { journal, places }: Home,
  run: string,
  id: string,
  plan: (run: RunRecord, task: TaskRecord) => EngineEvent[],
): TaskRecord | undefined {
  const { task, hasChanged } = journal.transaction(() => {
    const record = readRun(journal, run);
    const before = readTask(journal, run, id);
    const written = record && before ? journal.append(run, plan(record, before)) : [];
    return { task: readTask(journal, run, id), hasChanged: written.length > 0 };
  });
  if (hasChanged) discardUnusedSecrets(journal, places, run);
  // Its runner may be dead, and the agent must not go on spending on the old contract.
  if (hasChanged && task?.isAttemptOpen) requestStop(attemptFolderOf(places, run, id, attemptOf(task).id));
  return task;
}
