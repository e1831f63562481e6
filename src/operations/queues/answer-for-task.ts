import * as z from "zod";
import { withDelivery } from "../../app/queues/queue-notices.ts";
import { text } from "../../config/text-schema.ts";
import { answerGate, answerGateInSecret } from "../../gates/answer-gate.ts";
import { requireOperator } from "../../gates/operator.ts";
import { decideOnTask } from "../../queues/decide-on-task.ts";
import { exportQueueTask } from "../../queues/evidence/export-evidence.ts";
import { findTaskGate } from "../../queues/find-task-gate.ts";
import { findQueueTask } from "../../queues/store/queue-queries.ts";
import { defineOperation } from "../operation.ts";
import { queueTaskView, viewQueueTask } from "../views/queue-task-view.ts";
import { openTask } from "./open-task.ts";
import { messageSchema, queueChoice, taskChoice } from "./queue-options.ts";
import { reportTick } from "./report-tick.ts";

export const queueHumanDecision = defineOperation({
  name: "queue.human-decision",
  summary: "Approve, reject or ask for changes to a queue task.",
  authority: "operator",
  lasting: "work",
  input: taskChoice.extend({
    decision: z.enum(["approve", "request_changes", "reject"]),
    comment: text.optional(),
    notifyCommand: text.optional(),
  }),
  output: z.object({ decision: z.string(), task: queueTaskView }),
  async run(input, session, host) {
    const { decision, comment, config, notifyCommand, taskId } = input;
    const { queue } = await openTask(session, input);
    const choice = decision === "request_changes" ? "request-changes" : decision;
    return withDelivery(session, queue, { notifyCommand }, host, async () => {
      const decided = decideOnTask(session.journal, requireOperator(session.places), taskId, {
        choice,
        text: comment,
      });
      // The engine acts on a gate's answer. If the queue has a worker, its next tick sees to that.
      if (decided.state === "queued") {
        const order = {
          queue: queue.name,
          task: taskId,
          flags: { config },
          interrupt: host.catchInterrupt(),
        };
        await reportTick(session, order, host);
      }
      const task = findQueueTask(session.journal, taskId);
      exportQueueTask(session, task);
      return { decision, task: viewQueueTask(session, task) };
    });
  },
});

export const queueHumanInputResolve = defineOperation({
  name: "queue.human-input-resolve",
  summary: "Answer the question that blocks a queue task.",
  authority: "operator",
  input: queueChoice.extend({ gateId: text, input: messageSchema, secret: z.boolean().optional() }),
  output: z.object({ gate: z.string(), task: queueTaskView }),
  run({ gateId, input, secret, queue }, session) {
    const { journal, places } = session;
    const { gate, task } = findTaskGate(journal, gateId, queue);
    if (secret) answerGateInSecret(session, requireOperator(places), gate.id, input);
    else answerGate(journal, requireOperator(places), gate.id, input);
    return { gate: gate.id, task: viewQueueTask(session, findQueueTask(journal, task.id)) };
  },
});
