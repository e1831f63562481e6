import * as z from "zod";
import { listKnownQueues, openQueue } from "../../app/queues/open-queue.ts";
import type { Session } from "../../app/session.ts";
import { listRuns } from "../../engine/store/run-queries.ts";
import { gatherCase } from "../../queues/evidence/task-history.ts";
import { latestResults } from "../../queues/judge-run.ts";
import { QUEUE_STATES, type QueueTask } from "../../queues/queue-task.ts";
import { recallFacts } from "../../queues/store/memory.ts";
import { countQueueTasks, listBegunTasks, readQueueTaskOfRun } from "../../queues/store/queue-queries.ts";
import { defineOperation } from "../operation.ts";
import { queueTaskView, viewQueueTask } from "../views/queue-task-view.ts";
import { runView, viewRun } from "../views/run-view.ts";
import { limitSchema, queueChoice } from "./queue-options.ts";

const verificationView = z.object({
  check: z.string(),
  verdict: z.string(),
  tree: z.string(),
  output: z.string().optional(),
});

const summaryView = z.object({
  queues: z.array(
    z.object({
      queue: z.string(),
      counts: z.record(z.enum(QUEUE_STATES), z.number()),
      /** Those that have had a tick, latest first. */
      tasks: z.array(queueTaskView.extend({ verification: z.array(verificationView) })),
      memory: z.array(z.string()),
    }),
  ),
  /** Of plans. Left out when a queue is named. */
  runs: z.array(runView),
});

export type SummaryView = z.output<typeof summaryView>;

export const summarize = defineOperation({
  name: "summarize",
  summary: "Summarize recent queue tasks and runs.",
  authority: "anyone",
  readOnly: true,
  input: queueChoice.extend({ limit: limitSchema.default(20) }),
  output: summaryView,
  async run(input, session) {
    const { journal } = session;
    const isNamed = input.queue !== undefined || input.config !== undefined;
    const names = isNamed ? [(await openQueue(session, input)).name] : await listKnownQueues(session);
    const queues = names.map((queue) => ({
      queue,
      counts: countQueueTasks(journal, queue),
      tasks: listBegunTasks(journal, queue, QUEUE_STATES, input.limit).map((task) => ({
        ...viewQueueTask(session, task),
        verification: listVerification(session, task),
      })),
      memory: recallFacts(journal, queue),
    }));
    const runs = isNamed ? [] : listRuns(journal).filter(({ id }) => !readQueueTaskOfRun(journal, id));
    return { queues, runs: runs.slice(0, input.limit).map((run) => viewRun(session, run)) };
  },
});

function listVerification(
  { journal }: Session,
  { id, run = "" }: QueueTask,
): z.output<typeof verificationView>[] {
  return [...latestResults(gatherCase(journal, run, id, false))].map(
    ([check, { verdict, tree, output }]) => ({
      check,
      verdict,
      tree,
      output: output?.file,
    }),
  );
}
