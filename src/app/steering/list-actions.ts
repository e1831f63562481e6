import { runLockFile } from "../../config/places.ts";
import { isRetriable } from "../../engine/retry-task.ts";
import { isUnfinished, type RunRecord } from "../../engine/state/run-record.ts";
import { hasFailed, isSettled, type TaskRecord } from "../../engine/state/task-record.ts";
import { isLocked } from "../../journal/lock.ts";
import { readPlanOrder } from "../../plans/run/plan-orders.ts";
import { hasEnded, isStopping, type QueueTask } from "../../queues/queue-task.ts";
import { isRequeueable } from "../../queues/steer-queue.ts";
import { readQueueTaskOfRun } from "../../queues/store/queue-queries.ts";
import type { Session } from "../session.ts";

export const STEERING_ACTIONS = ["retry", "amend", "cancel"] as const;

export type SteeringAction = (typeof STEERING_ACTIONS)[number];

function offer(actions: Partial<Record<SteeringAction, boolean>>): SteeringAction[] {
  return STEERING_ACTIONS.filter((action) => actions[action]);
}

export function isRunLive({ places }: Session, run: RunRecord): boolean {
  return run.ending === undefined && isLocked(runLockFile(places, run.id));
}

export function listRunActions(session: Session, run: RunRecord): SteeringAction[] {
  const queued = readQueueTaskOfRun(session.journal, run.id);
  if (queued !== undefined) return listQueueTaskActions(queued);
  const isRepeatable = readPlanOrder(session.journal, run.id)?.options !== undefined;
  return offer({
    retry: isRepeatable && run.ending?.outcome !== "success" && !isRunLive(session, run),
    cancel: isUnfinished(run) && !run.isCanceled,
  });
}

export function listTaskActions(session: Session, run: RunRecord, task: TaskRecord): SteeringAction[] {
  const queued = readQueueTaskOfRun(session.journal, run.id);
  if (queued !== undefined) return listQueueTaskActions(queued);
  const order = readPlanOrder(session.journal, run.id);
  const canGoOn = order?.options !== undefined || isRunLive(session, run);
  return offer({
    retry: order !== undefined && canGoOn && isRetriable(task),
    amend: order !== undefined && !hasFailed(task) && task.state !== "landed",
    cancel: isUnfinished(run) && !isSettled(task),
  });
}

export function listQueueTaskActions(task: QueueTask): SteeringAction[] {
  const isOpen = !hasEnded(task) && !isStopping(task);
  const needsRevision = task.judgement?.outcome === "needs_revision";
  const hasStopped = task.state === "queued" && task.run !== undefined;
  const isAtRest = hasEnded(task) || task.state === "parked" || hasStopped;
  return offer({
    retry: needsRevision ? task.revisedBy === undefined : isAtRest && isRequeueable(task),
    amend: isOpen,
    cancel: isOpen,
  });
}
