import * as z from "zod";
import { surveyProject } from "../../app/projects/survey-project.ts";
import { listKnownQueues } from "../../app/queues/open-queue.ts";
import type { Session } from "../../app/session.ts";
import { listQueueTaskActions } from "../../app/steering/list-actions.ts";
import { InputError } from "../../core/errors.ts";
import { listProjectNames } from "../../projects/project-store.ts";
import { findQueueTask } from "../../queues/store/queue-queries.ts";
import { defineOperation } from "../operation.ts";
import { statusView, viewStatus } from "../queues/inspect-queue.ts";
import { limitSchema } from "../queues/queue-options.ts";
import { projectView, viewProject } from "../views/project-view.ts";
import { queueTaskView } from "../views/queue-task-view.ts";
import { actionsView } from "../views/subject-view.ts";

export const queueList = defineOperation({
  name: "queue.list",
  summary: "Show every queue, with what may be done to each of its tasks.",
  authority: "anyone",
  readOnly: true,
  input: z.object({ limit: limitSchema.max(1000).default(25) }),
  output: z.object({
    queues: z.array(
      statusView
        .omit({ queues: true })
        .extend({ tasks: z.array(queueTaskView.extend({ actions: actionsView })) }),
    ),
  }),
  async run({ limit }, session) {
    const names = await listKnownQueues(session);
    const statuses = await Promise.all(names.map((name) => viewStatus(session, name, limit)));
    const queues = statuses.map(({ queue, worker, counts, tasks }) => ({
      ...{ queue, worker, counts },
      tasks: tasks.map((task) => ({
        ...task,
        actions: listQueueTaskActions(findQueueTask(session.journal, task.id)),
      })),
    }));
    return { queues };
  },
});

const projectsView = z.object({
  projects: z.array(projectView),
  unreadable: z.array(z.object({ name: z.string(), problem: z.string() })),
});

export const projectList = defineOperation({
  name: "project.list",
  summary: "Show every planned project: its requirements against their evidence.",
  authority: "anyone",
  readOnly: true,
  input: z.object({}),
  output: projectsView,
  run: (_input, session) => surveyProjects(session),
});

export async function surveyProjects(session: Session): Promise<z.output<typeof projectsView>> {
  const projects = [];
  const unreadable = [];
  for (const name of listProjectNames(session.journal)) {
    try {
      projects.push(viewProject(await surveyProject(session, name)));
    } catch (error) {
      // One broken spec must not hide the other projects.
      if (!(error instanceof InputError)) throw error;
      unreadable.push({ name, problem: error.message });
    }
  }
  return { projects, unreadable };
}
