import * as z from "zod";
import { openTask, taskChoice } from "../../app/queues/open-desk.ts";
import { openQueue } from "../../app/queues/open-queue.ts";
import { listChangedFiles } from "../../queues/code/changed-files.ts";
import { commitOf, readCodeTask } from "../../queues/code/code-task.ts";
import { exportPatch, restoreDelta } from "../../queues/code/export-patch.ts";
import { listTaskRefs } from "../../queues/code/task-refs.ts";
import { QUEUE_STATES } from "../../queues/queue-task.ts";
import { findQueueTask, listBegunTasks } from "../../queues/store/queue-queries.ts";
import { defineOperation } from "../operation.ts";
import { changedFileView, codeTaskView, viewCodeTask } from "../views/code-view.ts";

const files = z.array(changedFileView);

const change = z.object({ task: z.string(), commit: z.string(), base: z.string(), tree: z.string(), files });

export const codeTaskStatus = defineOperation({
  name: "code.task-status",
  summary: "List code tasks and how far their review has come.",
  authority: "anyone",
  readOnly: true,
  input: taskChoice.partial().extend({ limit: z.coerce.number().int().positive().default(20) }),
  output: z.object({ tasks: z.array(codeTaskView) }),
  async run({ queue, taskId, limit }, session) {
    const { journal, places } = session;
    const tasks =
      taskId === undefined
        ? listBegunTasks(journal, (await openQueue(session, { queue })).name, QUEUE_STATES, limit)
        : [findQueueTask(journal, taskId, queue)];
    return { tasks: tasks.map((task) => viewCodeTask(places, readCodeTask(journal, task))) };
  },
});

export const worktreeInspect = defineOperation({
  name: "code.worktree-inspect",
  summary: "Show a code task's refs and changed files.",
  authority: "anyone",
  readOnly: true,
  input: taskChoice,
  output: codeTaskView.extend({
    base: z.string().optional(),
    tree: z.string().optional(),
    refs: z.array(z.object({ ref: z.string(), commit: z.string() })),
    files,
  }),
  async run(choice, session) {
    const { desk, subject } = await openTask(session, choice);
    const delta = commitOf(subject) === undefined ? undefined : await restoreDelta(desk, subject);
    return {
      ...viewCodeTask(desk.places, subject),
      ...delta,
      refs: await listTaskRefs(desk.repository, subject.task),
      files: delta === undefined ? [] : await listChangedFiles(desk.repository.git, delta),
    };
  },
});

export const worktreeDiff = defineOperation({
  name: "code.worktree-diff",
  summary: "Show a code task's diff.",
  authority: "anyone",
  readOnly: true,
  input: taskChoice,
  output: change.extend({ diff: z.string() }),
  async run(choice, session) {
    const { desk, subject } = await openTask(session, choice);
    const { git } = desk.repository;
    const delta = await restoreDelta(desk, subject);
    // For reading only: it is decoded as UTF-8, and masked when it is printed.
    const diff = await git.line(["diff-tree", "-p", "-M", delta.base, delta.tree]);
    return { task: subject.task.id, ...delta, files: await listChangedFiles(git, delta), diff };
  },
});

export const worktreeExport = defineOperation({
  name: "code.worktree-export",
  summary: "Write a code task's change as a patch.",
  authority: "anyone",
  input: taskChoice,
  output: change.extend({ queue: z.string(), patch: z.string(), digest: z.string() }),
  async run(choice, session) {
    const { desk, subject } = await openTask(session, choice);
    return exportPatch(desk, subject);
  },
});
