import * as z from "zod";
import type { Session } from "../../app/session.ts";
import { listRunActions } from "../../app/steering/list-actions.ts";
import { readRun, readTask } from "../../engine/store/run-queries.ts";
import { findGate } from "../../gates/gate-store.ts";
import { readQueueTaskOfRun } from "../../queues/store/queue-queries.ts";
import { gateShow } from "../gates.ts";
import { defineOperation } from "../operation.ts";
import { type SubjectView, subjectView, titleOfRun } from "../views/subject-view.ts";
import { taskDetailView, viewTaskDetail } from "./show-task.ts";

export const gateReview = defineOperation({
  name: "gate.review",
  summary:
    "Show a gate with what it takes to answer it: who asks, and the task's contract, checks and report.",
  authority: "anyone",
  readOnly: true,
  input: z.object({ id: z.string() }),
  output: z.object({
    gate: gateShow.output,
    asker: z.object({ subject: subjectView, title: z.string() }).optional(),
    task: taskDetailView.optional(),
    /** Its run has no runner, so an answer takes effect only after `retry`. */
    needsResuming: z.boolean(),
  }),
  run: ({ id }, session) =>
    session.journal.snapshot(() => {
      const { journal } = session;
      const gate = findGate(journal, id);
      const run = readRun(journal, gate.owner);
      const task = run && readTask(journal, run.id, gate.task ?? "");
      const queued = run && readQueueTaskOfRun(journal, run.id);
      return {
        gate: gateShow.output.parse(gate),
        asker: nameAsker(session, gate.owner),
        task: run && task && viewTaskDetail(session, run, task),
        needsResuming:
          queued?.state === "waiting" ||
          (run !== undefined && listRunActions(session, run).includes("retry")),
      };
    }),
});

/** A gate's owner is a run, or a stream such as `project:shop`. */
export function nameAsker(
  { journal }: Session,
  owner: string,
): { subject: SubjectView; title: string } | undefined {
  const run = readRun(journal, owner);
  if (run !== undefined) return { subject: { kind: "run", id: run.id }, title: titleOfRun(journal, run) };
  const [kind, id] = owner.split(":");
  const subject = subjectView.safeParse({ kind, id }).data;
  return subject && { subject, title: `${subject.kind} ${subject.id}` };
}
