import { openQueue, type Queue, type QueueChoice } from "../../app/queues/open-queue.ts";
import type { Session } from "../../app/session.ts";
import type { QueueTask } from "../../queues/queue-task.ts";
import { findQueueTask } from "../../queues/store/queue-queries.ts";

/** The task that `--task-id` names, and its queue under the settings file that it last ran with. */
export async function openTask(
  session: Session,
  { taskId, queue, config }: QueueChoice & { taskId: string },
): Promise<{ task: QueueTask; queue: Queue }> {
  const task = findQueueTask(session.journal, taskId, queue);
  const earlier: QueueChoice = task.flags ?? {};
  return { task, queue: await openQueue(session, { queue: task.queue, config: config ?? earlier.config }) };
}
