import * as z from "zod";
import { listKnownQueues, openQueue } from "../../app/queues/open-queue.ts";
import type { Session } from "../../app/session.ts";
import { queueLockFile } from "../../config/places.ts";
import { text } from "../../config/text-schema.ts";
import { isLocked } from "../../journal/lock.ts";
import { QUEUE_STATES, type QueueTask } from "../../queues/queue-task.ts";
import {
  countQueueTasks,
  findQueueTask,
  listBegunTasks,
  listDueTasks,
  listQueueTasks,
} from "../../queues/store/queue-queries.ts";
import { defineOperation } from "../operation.ts";
import { queueTaskView, viewQueueTask } from "../views/queue-task-view.ts";
import { limitSchema, queueChoice } from "./queue-options.ts";

export const SHOWN = 5;

export const statusView = z.object({
  queue: z.string(),
  /** `dead`: a task is active and no process works on it. */
  worker: z.enum(["running", "idle", "dead"]),
  counts: z.record(z.enum(QUEUE_STATES), z.number()),
  /** The active ones, then at most `limit` each of the waiting, the due, the parked and the ended. */
  tasks: z.array(queueTaskView),
  queues: z.array(z.string()),
});

export type StatusView = z.output<typeof statusView>;

export const queueStatus = defineOperation({
  name: "queue.status",
  summary: "Show a queue's tasks and its worker.",
  authority: "anyone",
  readOnly: true,
  input: queueChoice.extend({ limit: limitSchema.default(SHOWN), taskId: text.optional() }),
  output: statusView,
  async run(input, session) {
    const task =
      input.taskId === undefined ? undefined : findQueueTask(session.journal, input.taskId, input.queue);
    const status = await viewStatus(
      session,
      task?.queue ?? (await openQueue(session, input)).name,
      input.limit,
    );
    return task === undefined ? status : { ...status, tasks: [viewQueueTask(session, task)] };
  },
});

export const queuePeek = defineOperation({
  name: "queue.peek",
  summary: "Show which tasks a queue takes next.",
  authority: "anyone",
  readOnly: true,
  input: queueChoice.extend({ limit: limitSchema.default(1) }),
  output: z.object({ queue: z.string(), tasks: z.array(queueTaskView) }),
  async run(input, session) {
    const { name } = await openQueue(session, input);
    const tasks = listDueTasks(session.journal, name, input.limit);
    return { queue: name, tasks: tasks.map((task) => viewQueueTask(session, task)) };
  },
});

export async function viewStatus(session: Session, queue: string, limit: number): Promise<StatusView> {
  const { journal, places } = session;
  // One read transaction, so that the counts and the tasks are from the same moment.
  const read = journal.database.transaction(() => ({
    counts: countQueueTasks(journal, queue),
    tasks: listShown(session, queue, limit).map((task) => viewQueueTask(session, task)),
  }));
  const { counts, tasks } = read.deferred();
  const absent = counts.active > 0 ? "dead" : "idle";
  const worker = isLocked(queueLockFile(places, queue)) ? "running" : absent;
  return { queue, worker, counts, tasks, queues: await listKnownQueues(session) };
}

function listShown({ journal }: Session, queue: string, limit: number): QueueTask[] {
  return [
    ...listQueueTasks(journal, queue, "active"),
    ...listQueueTasks(journal, queue, "waiting", limit),
    ...listDueTasks(journal, queue, limit),
    ...listQueueTasks(journal, queue, "parked", limit),
    ...listBegunTasks(journal, queue, ["done", "failed", "canceled"], limit),
  ];
}
