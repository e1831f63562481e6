import { resolve } from "node:path";
import * as z from "zod";
import { text } from "../../config/text-schema.ts";
import { InputError } from "../../core/errors.ts";
import { findRun, findTask } from "../../engine/store/run-queries.ts";
import { exportLineage, exportPlanTask, exportQueueTask } from "../../queues/evidence/export-evidence.ts";
import { readLineage } from "../../queues/revisions/lineage.ts";
import { findQueueTask, readQueueTaskOfRun } from "../../queues/store/queue-queries.ts";
import { defineOperation } from "../operation.ts";
import { queueTaskView, viewQueueTask } from "../views/queue-task-view.ts";
import { taskChoice } from "./queue-options.ts";

const exportView = z.object({ folder: z.string(), files: z.array(z.string()) });

export const queueLineage = defineOperation({
  name: "queue.lineage",
  summary: "List a task with its revisions.",
  authority: "anyone",
  readOnly: true,
  input: taskChoice,
  output: z.object({ task: z.string(), tasks: z.array(queueTaskView) }),
  run({ taskId, queue }, session) {
    const tasks = readLineage(session.journal, findQueueTask(session.journal, taskId, queue));
    return { task: taskId, tasks: tasks.map((task) => viewQueueTask(session, task)) };
  },
});

export const queueLineageBundle = defineOperation({
  name: "queue.lineage-bundle",
  summary: "Write the evidence of a task and its revisions to a folder.",
  authority: "anyone",
  input: taskChoice.extend({ out: text.optional() }),
  output: exportView,
  run: ({ taskId, queue, out }, session) =>
    exportLineage(
      session,
      findQueueTask(session.journal, taskId, queue),
      out && resolve(session.folder, out),
    ),
});

export const exportEvidence = defineOperation({
  name: "evidence",
  summary: "Write a task's evidence to a folder.",
  authority: "anyone",
  input: taskChoice.extend({ run: text.optional(), out: text.optional() }),
  output: exportView,
  run({ taskId, queue, run, out }, session) {
    const { journal } = session;
    const folder = out && resolve(session.folder, out);
    if (run === undefined) return exportQueueTask(session, findQueueTask(journal, taskId, queue), folder);
    if (queue !== undefined)
      throw new InputError({ message: "--run and --queue contradict each other.", fix: "Pass one of them." });

    const { id } = findRun(journal, run);
    const task = findTask(journal, id, taskId);
    const queued = readQueueTaskOfRun(journal, id);
    return queued ? exportQueueTask(session, queued, folder) : exportPlanTask(session, id, task.id, folder);
  },
});
