import * as z from "zod";
import { runPlan } from "../../app/runs/run-plan.ts";
import type { Session } from "../../app/session.ts";
import { amendPlanTask, preparePlanRetry } from "../../app/steering/steer-plan.ts";
import { InputError } from "../../core/errors.ts";
import { findRun, findRunOfTask } from "../../engine/store/run-queries.ts";
import type { Journal } from "../../journal/journal.ts";
import { contractVersionOf, type QueueTask } from "../../queues/queue-task.ts";
import { reviseTask } from "../../queues/revisions/revise-task.ts";
import { amendQueueTask, requeueTask } from "../../queues/steer-queue.ts";
import { findQueueTask, readQueueTask, readQueueTaskOfRun } from "../../queues/store/queue-queries.ts";
import { defineOperation } from "../operation.ts";
import { openTask } from "../queues/open-task.ts";
import { messageSchema } from "../queues/queue-options.ts";
import { queueRun } from "../queues/run-queue.ts";
import { runView, viewRun } from "../views/run-view.ts";
import { tickView } from "../views/tick-view.ts";

interface Address {
  run?: string;
  task?: string;
}

export const retry = defineOperation({
  name: "retry",
  summary: "Start a run again as it was last started, or give one failed task another try.",
  authority: "caller",
  lasting: "work",
  input: z.object({
    run: z.string().optional(),
    task: z.string().optional(),
    /** What is to be different this time. */
    message: messageSchema.optional(),
  }),
  output: z.object({
    summary: z.string(),
    /** Present when this call ran the plan to its end. */
    ended: runView.optional(),
    /** For a queue's task. */
    tick: tickView.optional(),
  }),
  async run({ message, ...address }, session, host) {
    const { journal } = session;
    const queued = findQueued(journal, address);
    if (queued !== undefined) {
      const taskId = await readyQueued(session, queued, message);
      const tick = await queueRun.run(queueRun.input.parse({ taskId }), session, host);
      const summary = tick.task?.judgement?.summary ?? "It is queued, for the worker that has its queue.";
      return { summary: `Task ${taskId}: ${summary}`, tick };
    }

    const { task } = address;
    if (task === undefined && message !== undefined)
      throw new InputError({ message: "A message is for one task.", fix: "Name it with --task." });
    const run =
      task === undefined ? findRun(journal, address.run) : findRunOfTask(journal, task, address.run);
    const options = preparePlanRetry(session, run, { task, message });
    if (options === undefined) return { summary: `Task ${task} starts again in the running ${run.id}.` };
    await runPlan(session, options, host);
    const ended = viewRun(session, findRun(session.journal, run.id));
    return { summary: ended.summary, ended };
  },
});

export const amend = defineOperation({
  name: "amend",
  summary: "Add to the contract of a task that has not landed. It keeps its work, and is judged anew.",
  authority: "caller",
  input: z.object({ task: z.string(), run: z.string().optional(), message: messageSchema }),
  output: z.object({ summary: z.string() }),
  run({ message, ...address }, session) {
    const { journal } = session;
    const version = journal.transaction(() => {
      const queued = findQueued(journal, address);
      if (queued !== undefined)
        return contractVersionOf(amendQueueTask(session, queued, { message, checks: [] }));
      return amendPlanTask(session, findRunOfTask(journal, address.task, address.run), address.task, message);
    });
    return { summary: `Task ${address.task} is now under version ${version} of its contract.` };
  },
});

/** A queue's task has no run until its first tick, so its id alone names it. */
function findQueued(journal: Journal, { run, task }: Address): QueueTask | undefined {
  if (run === undefined && task !== undefined) return readQueueTask(journal, task);
  return readQueueTaskOfRun(journal, findRun(journal, run).id);
}

/** Returns the id of the task that takes the work up. */
async function readyQueued(session: Session, task: QueueTask, message: string | undefined): Promise<string> {
  const { journal } = session;
  if (task.judgement?.outcome === "needs_revision") {
    const { queue } = await openTask(session, { taskId: task.id });
    return reviseTask(journal, task.id, { strategy: { tactic: message }, limits: queue.config.revisions })
      .task.id;
  }
  journal.transaction(() => {
    const current = (): QueueTask => findQueueTask(journal, task.id);
    if (current().state !== "queued") requeueTask(journal, current());
    if (message !== undefined) amendQueueTask(session, current(), { message, checks: [] });
  });
  return task.id;
}
