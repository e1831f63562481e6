import * as z from "zod";
import { openQueue } from "../../app/queues/open-queue.ts";
import { text } from "../../config/text-schema.ts";
import { addTask } from "../../queues/add-task.ts";
import { reviseTask } from "../../queues/revisions/revise-task.ts";
import { readChecks } from "../../queues/stored-commands.ts";
import { defineOperation } from "../operation.ts";
import { queueTaskView, viewQueueTask } from "../views/queue-task-view.ts";
import { openTask } from "./open-task.ts";
import { queueChoice, readOrigin, readRequest, requestOptions, taskChoice } from "./queue-options.ts";

const receiptView = z.object({ task: queueTaskView, isRepeat: z.boolean() });

export const queueAdd = defineOperation({
  name: "queue.add",
  summary: "Add a task to a queue.",
  authority: "caller",
  input: requestOptions.extend(queueChoice.shape),
  output: receiptView,
  async run(input, session) {
    const origin = readOrigin(input);
    const queue = await openQueue(session, input);
    if (origin !== undefined) {
      const { requireRoute } = await import("../../app/queues/queue-notices.ts");
      requireRoute(session, queue, origin, {}, false);
    }
    const request = { ...readRequest(input, queue), origin };
    const { task, isRepeat } = addTask(session.createJournal(), request);
    return { task: viewQueueTask(session, task), isRepeat };
  },
});

export const queueRevisionNext = defineOperation({
  name: "queue.revision-next",
  summary: "Queue a revision of a failed task, by force if asked.",
  authority: "operator",
  input: taskChoice.extend({
    diagnosis: text.optional(),
    tactic: text.optional(),
    evidence: text.optional(),
    verification: text.optional(),
    check: z.array(text).optional(),
    force: z.boolean().optional(),
  }),
  output: receiptView,
  async run(input, session) {
    const { diagnosis, tactic, evidence, verification, check, force } = input;
    const { queue } = await openTask(session, input);
    const { task, isRepeat } = reviseTask(session.journal, input.taskId, {
      strategy: { diagnosis, tactic, evidence, verification },
      checks: readChecks(check),
      limits: queue.config.revisions,
      force,
    });
    return { task: viewQueueTask(session, task), isRepeat };
  },
});
