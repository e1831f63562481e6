import { mkdirSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { Host } from "../../app/host.ts";
import { audienceOf } from "../../app/notices/notify.ts";
import { agentOptions, type RunOptions, runOptions } from "../../app/options.ts";
import { openProject, syncProject } from "../../app/projects/plan-project.ts";
import { runProject, windUpStoppedTasks } from "../../app/projects/run-project.ts";
import { chooseProject, surveyProject } from "../../app/projects/survey-project.ts";
import { openQueue } from "../../app/queues/open-queue.ts";
import { withDelivery } from "../../app/queues/queue-notices.ts";
import type { TickOrder } from "../../app/queues/tick-queue.ts";
import type { Session } from "../../app/session.ts";
import { digestOf } from "../../core/digest.ts";
import type { Audience } from "../../outbox/notice.ts";
import { queueNotices } from "../../outbox/queue-notices.ts";
import { writeRecord } from "../../process/files.ts";
import { projectNameSchema } from "../../projects/name-schema.ts";
import { projectFolder, queueOf, streamOf } from "../../projects/project-names.ts";
import { recordProjectEvent } from "../../projects/project-store.ts";
import { defineOperation } from "../operation.ts";
import { reportTick } from "../queues/report-tick.ts";
import { type ProjectView, projectView, viewProject } from "../views/project-view.ts";
import type { TickView } from "../views/tick-view.ts";

const project = projectNameSchema.optional();
const { onto, notify, notifyCommand } = runOptions.shape;

export const projectPlan = defineOperation({
  name: "project.plan",
  summary: "Adopt a project's spec and queue its backlog.",
  authority: "caller",
  input: z.object({ project, onto }),
  output: projectView,
  run: (request, session, host) =>
    withProject(session, request, host, async (name, audience) => {
      await syncProject(session, name, audience);
      await windUpStoppedTasks(session, name, host);
      return exportReport(session, name);
    }),
});

export const projectRun = defineOperation({
  name: "project.run",
  summary: "Work on a project until it is complete or blocked.",
  authority: "caller",
  lasting: "work",
  input: agentOptions.extend({ project, onto, notify, notifyCommand }),
  output: projectView,
  run(request, session, host) {
    const { project: _project, onto: _onto, ...flags } = request;
    const tick = (order: TickOrder): Promise<TickView> => reportTick(session, order, host);
    return withProject(session, request, host, async (name, audience) => {
      await runProject(session, { name, flags, audience, tick }, host);
      const view = await exportReport(session, name);
      recordEnding(session, view, audience);
      return view;
    });
  },
});

/** Opens the project, and delivers its notices while `work` goes on. */
async function withProject(
  session: Session,
  request: Partial<RunOptions> & { project?: string },
  host: Host,
  work: (name: string, audience: Audience) => Promise<ProjectView>,
): Promise<ProjectView> {
  const name = chooseProject(session, request.project);
  const queue = await openQueue(session, { queue: queueOf(name) });
  await openProject(session, name, request.onto);
  const audience = audienceOf(queue.config, request);
  return withDelivery(session, queue, request, host, () => work(name, audience), [streamOf(name)]);
}

/** The file is a copy for people and scripts. Pawl never reads it. */
async function exportReport(session: Session, name: string): Promise<ProjectView> {
  const view = viewProject(await surveyProject(session, name));
  const folder = projectFolder(session.places, name);
  mkdirSync(folder, { recursive: true });
  writeRecord(join(folder, "completion_contract.json"), view, 2);
  return view;
}

function recordEnding({ journal }: Session, view: ProjectView, audience: Audience): void {
  const { name, status, summary, milestoneStatus, next, version, checked } = view;
  const text = `Project ${name}. ${summary}\nMilestones: ${milestoneStatus}\nNext: ${next}`;
  // A run that finds all as the last one left it tells nobody again.
  const key = `ending:${digestOf([text, version, checked?.tree])}`;
  journal.transaction(() => {
    recordProjectEvent(journal, { type: "project.stopped", project: name, status, summary });
    queueNotices(journal, audience, [{ key, scope: streamOf(name), kind: "ending", text }]);
  });
}
