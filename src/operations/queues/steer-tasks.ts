import { windUpTask } from "../../app/queues/conclude-task.ts";
import { openQueue } from "../../app/queues/open-queue.ts";
import { withDelivery } from "../../app/queues/queue-notices.ts";
import type { Session } from "../../app/session.ts";
import { durationSchema } from "../../config/duration-schema.ts";
import { text } from "../../config/text-schema.ts";
import type { QueueTask } from "../../queues/queue-task.ts";
import { cancelQueueTask, parkQueueTask, requeueTask } from "../../queues/steer-queue.ts";
import { findQueueTask } from "../../queues/store/queue-queries.ts";
import { defineOperation } from "../operation.ts";
import { queueTaskView, viewQueueTask } from "../views/queue-task-view.ts";
import { prioritySchema, taskChoice } from "./queue-options.ts";

export const queueCancel = defineOperation({
  name: "queue.cancel",
  summary: "Cancel a queue task.",
  authority: "caller",
  input: taskChoice,
  output: queueTaskView,
  async run(input, session, host) {
    const task = steer(session, input, (each) => cancelQueueTask(session.journal, each));
    const ended = await windUpTask(session, task, host);
    // Only now, so that a broken config cannot keep an agent from being stopped.
    const queue = await openQueue(session, { ...input, queue: task.queue });
    return withDelivery(session, queue, {}, host, async () => viewQueueTask(session, ended));
  },
});

export const queuePark = defineOperation({
  name: "queue.park",
  summary: "Set a queue task aside.",
  authority: "caller",
  input: taskChoice.extend({
    reason: text.default("The operator parked it."),
    for: durationSchema.optional(),
  }),
  output: queueTaskView,
  run(input, session) {
    const parking = {
      reason: input.reason,
      until: input.for === undefined ? undefined : Date.now() + input.for,
    };
    return viewQueueTask(
      session,
      steer(session, input, (task) => parkQueueTask(session.journal, task, parking)),
    );
  },
});

export const queueRequeue = defineOperation({
  name: "queue.requeue",
  summary: "Put a task back in its queue.",
  authority: "caller",
  input: taskChoice.extend({ priority: prioritySchema.optional() }),
  output: queueTaskView,
  run: (input, session) =>
    viewQueueTask(
      session,
      steer(session, input, (task) => requeueTask(session.journal, task, input.priority)),
    ),
});

function steer(
  { journal }: Session,
  { taskId, queue }: { taskId: string; queue?: string },
  change: (task: QueueTask) => void,
): QueueTask {
  return journal.transaction(() => {
    change(findQueueTask(journal, taskId, queue));
    return findQueueTask(journal, taskId);
  });
}
