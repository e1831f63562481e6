import type { Places } from "../config/places.ts";
import { InputError } from "../core/errors.ts";
import type { EngineEvent } from "../engine/state/events.ts";
import { isUnfinished } from "../engine/state/run-record.ts";
import { hasFailed } from "../engine/state/task-record.ts";
import { amendTask, supersedeTask } from "../engine/steer-task.ts";
import { readRun, readTask } from "../engine/store/run-queries.ts";
import type { Journal } from "../journal/journal.ts";
import { drawUpSpec } from "./draw-up-spec.ts";
import {
  type Amendment,
  contractVersionOf,
  flagsFor,
  hasEnded,
  isStopping,
  type Parking,
  type QueueTask,
} from "./queue-task.ts";
import { recordFor } from "./record-for.ts";
import { judgeUnstarted, recordJudgement } from "./record-judgement.ts";

// The caller of each of these holds a transaction, in which it has read the task.

export interface Home {
  journal: Journal;
  places: Places;
}

/** Versions the contract. The task keeps its id, its work and its agent's conversation. */
export function amendQueueTask(home: Home, task: QueueTask, addition: Omit<Amendment, "version">): QueueTask {
  const { journal } = home;
  refuseIfOver(task);
  const amended = recordFor(journal, task, {
    type: "queue.amended",
    amendment: { ...addition, version: contractVersionOf(task) + 1 },
  });
  const { run = "" } = task;
  const begun = readTask(journal, run, task.id);
  // A task that was requeued after it failed starts afresh, and reads the contract then.
  if (begun !== undefined && (task.state === "active" || !hasFailed(begun)))
    amendTask(home, run, drawUpSpec(journal, amended));
  return amended;
}

/** Work that has already failed, or is already landing, is left to end as it will. */
export function supersedeQueueTask(home: Home, task: QueueTask, by: string): void {
  try {
    if (task.run !== undefined) supersedeTask(home, task.run, task.id, `Task ${by} replaced it.`);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  endIfUnstarted(home.journal, recordFor(home.journal, task, { type: "queue.superseded", by }));
}

export function cancelQueueTask(journal: Journal, task: QueueTask): void {
  if (hasEnded(task)) throw alreadyOver(task);
  const run = readRun(journal, task.run ?? "");
  if (run !== undefined && isUnfinished(run)) journal.append<EngineEvent>(run.id, [{ type: "run.canceled" }]);
  endIfUnstarted(journal, recordFor(journal, task, { type: "queue.canceled" }));
}

export function parkQueueTask(journal: Journal, task: QueueTask, parking: Parking): void {
  refuseIfOver(task);
  refuseIfActive(task);
  recordFor(journal, task, { type: "queue.parked", parking });
}

export function requeueTask(journal: Journal, task: QueueTask, priority = task.priority): void {
  refuseIfActive(task);
  if (task.judgement?.outcome === "needs_revision") {
    throw new InputError({
      message: `Task ${task.id} needs a revision. Running it again unchanged would meet the same failure.`,
      fix: `Run \`pawl queue revision-next ${flagsFor(task)}\` with what is to be different.`,
    });
  }
  if (!isRequeueable(task)) throw alreadyOver(task);
  recordFor(journal, task, { type: "queue.requeued", priority });
}

export function isRequeueable(task: QueueTask): boolean {
  const isFinal =
    task.state === "done" || task.supersededBy !== undefined || task.judgement?.outcome === "rejected";
  return !isFinal && !isStopping(task);
}

/** One that has begun is judged only once its run has stopped. */
function endIfUnstarted(journal: Journal, task: QueueTask): void {
  if (task.run === undefined) recordJudgement(journal, task, judgeUnstarted(task));
}

function refuseIfOver(task: QueueTask): void {
  if (hasEnded(task) || isStopping(task)) throw alreadyOver(task);
}

function alreadyOver({ id, judgement }: QueueTask): InputError {
  return new InputError({
    message: `Task ${id} has already ended: ${judgement?.outcome ?? "it is being stopped"}.`,
    fix: "Add a new task with `pawl queue add`.",
  });
}

function refuseIfActive(task: QueueTask): void {
  if (task.state !== "active") return;
  throw new InputError({
    message: `Task ${task.id} is active.`,
    fix: `Let its tick end, or stop it with \`pawl queue cancel ${flagsFor(task)}\`.`,
  });
}
