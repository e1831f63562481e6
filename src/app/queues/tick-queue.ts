import { queueLockFile } from "../../config/places.ts";
import { readRun, readTask } from "../../engine/store/run-queries.ts";
import type { Journal } from "../../journal/journal.ts";
import { type Lock, takeLock } from "../../journal/lock.ts";
import { hasEnded, isStopping, type QueueTask } from "../../queues/queue-task.ts";
import { requeueTask } from "../../queues/steer-queue.ts";
import {
  findQueueTask,
  listCurrentTasks,
  listDueTasks,
  listQueueTasks,
  listRestedTasks,
} from "../../queues/store/queue-queries.ts";
import type { Host } from "../host.ts";
import type { Session } from "../session.ts";
import { concludeTask, windUpTask } from "./conclude-task.ts";
import type { TickFlags } from "./tick-flags.ts";
import { workOnTask } from "./work-on-task.ts";

export interface TickOrder {
  queue: string;
  flags?: TickFlags;
  /** Take this task, and not the first in line. An attempt that a dead worker left still comes before it. */
  task?: string;
  /** Wait for the queue's worker to finish, and do not report `busy`. */
  waits?: boolean;
  /** From the host, once for all the ticks of a command. */
  interrupt: AbortSignal;
  /** Told of each task that the tick judges. */
  onJudged?(task: QueueTask): void;
}

/** `busy`: another process is the queue's worker. `idle`: no task is due. */
export type Tick = { found: "busy" | "idle" } | { found: "task"; task: QueueTask };

/** Takes one task as far as it goes without a person, and judges it. */
export async function tickQueue(session: Session, order: TickOrder, host: Host): Promise<Tick> {
  const lock = await becomeWorker(session, order);
  if (lock === undefined) return { found: "busy" };
  try {
    await tidyQueue(session, order, host);
    for (;;) {
      const due = order.interrupt.aborted ? undefined : findDueTask(session.journal, order);
      if (due === undefined) return { found: "idle" };
      const task = await advance(session, due, order, host);
      if (task === undefined || hasLateNews(session.journal, task)) continue;
      order.onJudged?.(task);
      if (order.task === undefined || order.task === task.id) return { found: "task", task };
    }
  } finally {
    lock.release();
  }
}

function becomeWorker({ journal, places }: Session, order: TickOrder): Promise<Lock | undefined> {
  const { queue, task, waits, interrupt } = order;
  // A worker that drains the queue may get to the task first.
  const isWorthWaiting = (): boolean =>
    waits === true && (task === undefined || !hasEnded(findQueueTask(journal, task)));
  return takeLock(queueLockFile(places, queue), interrupt, isWorthWaiting);
}

/** Ends what was canceled or replaced, and wakes what was parked for a while. */
async function tidyQueue(session: Session, { queue, onJudged }: TickOrder, host: Host): Promise<void> {
  const { journal } = session;
  for (const task of listCurrentTasks(journal, queue).filter(isStopping)) {
    const ended = await windUpTask(session, task, host);
    onJudged?.(ended);
  }
  journal.transaction(() => {
    for (const task of listRestedTasks(journal, queue, Date.now()))
      if (!isStopping(task)) requeueTask(journal, task);
  });
}

/** With the lock held, an active task is one whose worker died. */
function findDueTask(journal: Journal, { queue, task }: TickOrder): QueueTask | undefined {
  const [orphan] = listQueueTasks(journal, queue, "active", 1);
  if (orphan !== undefined) return orphan;
  if (task !== undefined)
    return [findQueueTask(journal, task, queue)].find(({ state }) => state === "queued");
  return listDueTasks(journal, queue, 1)[0];
}

async function advance(
  session: Session,
  task: QueueTask,
  order: TickOrder,
  host: Host,
): Promise<QueueTask | undefined> {
  if (isStopping(task)) return windUpTask(session, task, host);
  // Its worker died between the run's end and the judgement.
  const ending = readRun(session.journal, task.run ?? "")?.ending;
  const hasRun = task.state === "active" && ending !== undefined && ending.outcome !== "interrupted";
  return hasRun
    ? concludeTask(session, task)
    : workOnTask(session, task, order.flags ?? {}, host, order.interrupt);
}

/** An answer or an amendment came as the run ended. Its sender found the lock held, and counts on this tick. */
function hasLateNews(journal: Journal, { id, run = "", state }: QueueTask): boolean {
  const { ending, gates = {} } = readRun(journal, run) ?? {};
  if (state !== "queued" || ending?.outcome === "interrupted") return false;
  const isAnswered = Object.values(gates).some(({ answer }) => answer !== undefined);
  return isAnswered || readTask(journal, run, id)?.state === "pending";
}
