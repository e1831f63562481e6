import * as z from "zod";
import type { Session } from "../../app/session.ts";
import { listTaskActions } from "../../app/steering/list-actions.ts";
import { describeCheck } from "../../core/contract.ts";
import type { EngineEvent } from "../../engine/state/events.ts";
import type { RunRecord } from "../../engine/state/run-record.ts";
import type { TaskRecord } from "../../engine/state/task-record.ts";
import { findRunOfTask, findTask, readTask } from "../../engine/store/run-queries.ts";
import { readDefinitions, readTrail } from "../../engine/store/trail.ts";
import type { StoredEvent } from "../../journal/event.ts";
import { readTextIfPresent } from "../../process/files.ts";
import { readLineage } from "../../queues/revisions/lineage.ts";
import { readQueueTaskOfRun } from "../../queues/store/queue-queries.ts";
import { defineOperation } from "../operation.ts";
import { attemptView, traceAttempts } from "../views/attempt-view.ts";
import { checkView, viewChecks } from "../views/check-view.ts";
import { describeWithinTask } from "../views/describe-event.ts";
import { queueTaskView, viewQueueTask } from "../views/queue-task-view.ts";
import { taskView, viewOneTask } from "../views/run-view.ts";
import { actionsView, titleOfRun } from "../views/subject-view.ts";

const strings = z.array(z.string());

/** With no run: the newest that has this task. */
export const taskAddress = z.object({ task: z.string(), run: z.string().optional() });

const stepView = z.object({
  seq: z.number(),
  at: z.number(),
  line: z.string(),
  detail: z.string().optional(),
  /** Set for a judgement of the task's work, by Pawl, the reviewer or the operator. */
  ruling: z.enum(["accepted", "refused"]).optional(),
});

export const taskDetailView = taskView.unwrap().extend({
  run: z.object({ id: z.string(), title: z.string(), target: z.string() }),
  contract: z.object({
    version: z.number(),
    goal: z.string(),
    files: strings,
    checks: strings,
    repositoryChecks: strings,
    criteria: strings,
    needs: z.array(z.object({ id: z.string(), title: z.string(), state: z.string() })),
  }),
  invocations: z.array(attemptView),
  checks: z.array(checkView),
  history: z.array(stepView),
  /** The agent's own words, which are no evidence. */
  checkpoint: z.string().optional(),
  report: z.string().optional(),
  /** The tree of its latest work. */
  tree: z.string().optional(),
  gate: z.string().optional(),
  /** For a queue's task: it and those that are linked to it by revising or replacing, oldest first. */
  lineage: z.array(queueTaskView),
  actions: actionsView,
});

export type TaskDetailView = z.output<typeof taskDetailView>;

export const taskShow = defineOperation({
  name: "task.show",
  summary: "Show one task: its contract, attempts, checks, judgements and lineage.",
  authority: "anyone",
  readOnly: true,
  input: taskAddress,
  output: taskDetailView,
  run: ({ run: name, task }, session) =>
    session.journal.snapshot(() => {
      const run = findRunOfTask(session.journal, task, name);
      return viewTaskDetail(session, run, findTask(session.journal, run.id, task));
    }),
});

export function viewTaskDetail(session: Session, run: RunRecord, task: TaskRecord): TaskDetailView {
  const { journal } = session;
  const trail = readTrail(journal, run.id, task.id);
  const queued = readQueueTaskOfRun(journal, run.id);
  const pending = run.gates[task.waitingOn?.gate ?? ""];
  return {
    ...viewOneTask(session, run, task),
    run: { id: run.id, title: titleOfRun(journal, run), target: run.target },
    contract: viewContract(session, run, task),
    invocations: traceAttempts(trail),
    checks: viewChecks(journal, trail),
    history: trail.map(viewStep),
    checkpoint: task.checkpoint?.text,
    report: task.report && readTextIfPresent(task.report.file),
    tree: task.work?.tree,
    gate: pending?.answer === undefined ? pending?.gate.id : undefined,
    lineage: (queued ? readLineage(journal, queued) : []).map((each) => viewQueueTask(session, each)),
    actions: listTaskActions(session, run, task),
  };
}

function viewContract({ journal }: Session, run: RunRecord, task: TaskRecord): TaskDetailView["contract"] {
  const spec = readDefinitions(journal, run.id, task.id)[0]?.spec;
  if (spec === undefined) throw new Error(`Run ${run.id} has no contract for task ${task.id}.`);
  const { goal, files, checks, criteria } = spec.contract;
  const needs = spec.needs.flatMap((need) => readTask(journal, run.id, need) ?? []);
  return {
    ...{ version: task.contractVersion, goal, files, criteria },
    checks: checks.map(describeCheck),
    repositoryChecks: run.checks,
    needs: needs.map(({ id, title, state }) => ({ id, title, state })),
  };
}

function viewStep({ seq, at, event }: StoredEvent<EngineEvent>): z.output<typeof stepView> {
  const holder = event.type === "attempt.ended" ? event.end : event;
  const failure = "failure" in holder && typeof holder.failure === "object" ? holder.failure : undefined;
  return { seq, at, line: describeWithinTask(event), detail: failure?.detail, ruling: rulingIn(event) };
}

function rulingIn(event: EngineEvent): "accepted" | "refused" | undefined {
  switch (event.type) {
    case "task.accepted":
    case "task.verified":
    case "task.submitted":
    case "advance.done":
      return "accepted";
    case "task.failed":
    case "task.reopened":
    case "task.ended":
      return "refused";
    case "review.ended":
      return event.review.verdict === "accept" ? "accepted" : "refused";
    case "task.decided":
      return event.approval.choice === "approve" ? "accepted" : "refused";
    default:
      return undefined;
  }
}
