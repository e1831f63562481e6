import { digestOf } from "../../core/digest.ts";
import { InputError } from "../../core/errors.ts";
import type { Journal } from "../../journal/journal.ts";
import { readRecords } from "../../journal/read-records.ts";
import type { Origin } from "../../outbox/notice.ts";
import { QUEUE_STATES, type QueueState, type QueueTask } from "../queue-task.ts";

export function readQueueTask(journal: Journal, id: string): QueueTask | undefined {
  return readRecords<QueueTask>(journal, "SELECT record FROM queue_tasks WHERE id = ?", id)[0];
}

/** Ids are unique across queues, so naming the queue only guards against a mix-up. */
export function findQueueTask(journal: Journal, id: string, queue?: string): QueueTask {
  const task = readQueueTask(journal, id);
  if (task === undefined)
    throw new InputError(
      {
        message: `There is no queue task "${id}".`,
        fix: "Run `pawl queue status` for their ids.",
      },
      "not-found",
    );
  if (queue === undefined || queue === task.queue) return task;
  throw new InputError({
    message: `Task ${id} is in the queue ${task.queue}, not in ${queue}.`,
    fix: `Pass --queue ${task.queue}.`,
  });
}

export function readQueueTaskOfRun(journal: Journal, run: string): QueueTask | undefined {
  return readRecords<QueueTask>(journal, "SELECT record FROM queue_tasks WHERE run = ?", run)[0];
}

/** A message's id is unique only within its conversation. */
export function messageKeyOf({ channel, account, target, messageId }: Origin): string {
  return digestOf([channel, account, target, messageId], 32);
}

/** The task that this very message has already made or amended. */
export function readQueueTaskOfMessage(journal: Journal, origin: Origin): QueueTask | undefined {
  const query = "SELECT record FROM queue_messages JOIN queue_tasks ON id = task WHERE key = ?";
  return readRecords<QueueTask>(journal, query, messageKeyOf(origin))[0];
}

/** By priority, then by age. */
export function listQueueTasks(journal: Journal, queue: string, state: QueueState, limit = -1): QueueTask[] {
  const query =
    "SELECT record FROM queue_tasks WHERE queue = ? AND state = ? ORDER BY priority DESC, number LIMIT ?";
  return readRecords(journal, query, queue, state, limit);
}

/** The tasks in these states that have had a tick, most recently changed first. */
export function listBegunTasks(
  journal: Journal,
  queue: string,
  states: readonly QueueState[],
  limit = -1,
): QueueTask[] {
  const query = `SELECT record FROM queue_tasks INDEXED BY queue_tasks_begun
                 WHERE queue = ? AND state IN (SELECT value FROM json_each(?)) AND run IS NOT NULL
                 ORDER BY changed DESC LIMIT ?`;
  return readRecords(journal, query, queue, JSON.stringify(states), limit);
}

/** When a task that has had a tick last changed. */
export function findLatestWork(journal: Journal, queue: string): number | undefined {
  const query = `SELECT at FROM events WHERE seq = (
                   SELECT max(changed) FROM queue_tasks INDEXED BY queue_tasks_begun WHERE queue = ? AND run IS NOT NULL)`;
  return journal.sql(query).pluck().get(queue) as number | undefined;
}

/** See `isCurrent`. The active task comes first, then the most recently changed. */
export function listCurrentTasks(journal: Journal, queue: string): QueueTask[] {
  const query = `SELECT record FROM queue_tasks INDEXED BY queue_tasks_current
                 WHERE queue = ? AND is_current ORDER BY state = 'active' DESC, changed DESC`;
  return readRecords(journal, query, queue);
}

/** In the order that ticks take them: what was asked to start at once goes before the backlog. */
export function listDueTasks(journal: Journal, queue: string, limit: number): QueueTask[] {
  const urgent = listCurrentTasks(journal, queue).filter(
    ({ state, isImmediate }) => state === "queued" && isImmediate,
  );
  const backlog = listQueueTasks(journal, queue, "queued", limit).filter(({ isImmediate }) => !isImmediate);
  return [...urgent, ...backlog].slice(0, limit);
}

/** Parked tasks whose time has come. */
export function listRestedTasks(journal: Journal, queue: string, now: number): QueueTask[] {
  const query = "SELECT record FROM queue_tasks INDEXED BY queue_tasks_asleep WHERE queue = ? AND wakes <= ?";
  return readRecords(journal, query, queue, now);
}

/** The `--config` files that unfinished tasks remember. */
export function listRememberedFiles(journal: Journal, queue: string): string[] {
  const query = `SELECT DISTINCT record ->> '$.flags.config' AS file FROM queue_tasks
                 WHERE queue = ? AND state IN ('queued', 'active', 'waiting', 'parked') AND file IS NOT NULL`;
  return journal.sql(query).pluck().all(queue) as string[];
}

export function countQueueTasks(journal: Journal, queue: string): Record<QueueState, number> {
  const rows = journal.sql("SELECT state, tasks FROM queue_counts WHERE queue = ?").raw().all(queue);
  const none = QUEUE_STATES.map((state) => [state, 0]);
  return Object.fromEntries([...none, ...(rows as [QueueState, number][])]);
}

/** Those that have ever held a task. */
export function listQueues(journal: Journal): string[] {
  return journal.sql("SELECT DISTINCT queue FROM queue_counts ORDER BY queue").pluck().all() as string[];
}

export function nextTaskNumber(journal: Journal): number {
  return Number(journal.sql("SELECT coalesce(max(number), 0) + 1 FROM queue_tasks").pluck().get());
}
