import * as z from "zod";
import type { Session } from "../../app/session.ts";
import { listRunActions } from "../../app/steering/list-actions.ts";
import type { RunRecord } from "../../engine/state/run-record.ts";
import { findRun, listRuns, listTasks } from "../../engine/store/run-queries.ts";
import { readDefinitions, readTrails } from "../../engine/store/trail.ts";
import { shapeOf } from "../../plans/graph-shape.ts";
import { defineOperation } from "../operation.ts";
import { ATTEMPT_EVENTS, traceAttempts } from "../views/attempt-view.ts";
import { runDigestView, viewRunDigest } from "../views/run-digest-view.ts";
import { runView, viewRun } from "../views/run-view.ts";
import { actionsView, titleOfRun } from "../views/subject-view.ts";
import { layOutTimeline, timelineView } from "../views/timeline-view.ts";

const MOST_RUNS = 1000;

const runChoice = z.object({ run: z.string().optional() });

const runDetailView = runView.unwrap().extend({
  title: z.string(),
  /** The repository's checks, which every task must pass. */
  checks: z.array(z.string()),
  gates: z.array(z.object({ id: z.string(), kind: z.string(), question: z.string() })),
  timeline: timelineView,
  actions: actionsView,
});

export type RunDetailView = z.output<typeof runDetailView>;

export const runShow = defineOperation({
  name: "run.show",
  summary: "Show one run: its tasks, its attempts on a timeline by slot, its gates and its cost.",
  authority: "anyone",
  readOnly: true,
  input: runChoice,
  output: runDetailView,
  run: ({ run }, session) =>
    session.journal.snapshot(() => viewRunDetail(session, findRun(session.journal, run))),
});

export function viewRunDetail(session: Session, run: RunRecord): RunDetailView {
  const attempts = traceAttempts(readTrails(session.journal, run.id, ATTEMPT_EVENTS));
  const open = Object.values(run.gates).filter(({ answer }) => answer === undefined);
  const view = viewRun(session, run);
  return {
    ...view,
    title: titleOfRun(session.journal, run),
    checks: run.checks,
    gates: open.map(({ gate: { id, kind, question } }) => ({ id, kind, question })),
    timeline: layOutTimeline(attempts, run.endedAt ?? Date.now()),
    actions: listRunActions(session, run),
  };
}

export const runGraph = defineOperation({
  name: "run.graph",
  summary: "List a run's tasks in stages, each with the tasks that it needs.",
  authority: "anyone",
  readOnly: true,
  input: runChoice,
  output: z.object({
    run: z.string(),
    /** A task comes a stage after those that it needs, that share a file with it, or that are of an earlier wave. */
    stages: z.array(z.array(z.object({ id: z.string(), needs: z.array(z.string()) }))),
  }),
  run: ({ run }, { journal }) =>
    journal.snapshot(() => {
      const { id } = findRun(journal, run);
      const specs = new Map(readDefinitions(journal, id).map(({ task, spec }) => [task, spec]));
      const { stages } = shapeOf(listTasks(journal, id).flatMap((task) => specs.get(task.id) ?? []));
      const nodeOf = (task: string): { id: string; needs: string[] } => ({
        id: task,
        needs: specs.get(task)?.needs ?? [],
      });
      return { run: id, stages: stages.map((stage) => stage.map(nodeOf)) };
    }),
});

export const runList = defineOperation({
  name: "run.list",
  summary: "List runs, newest first, each with a count of its tasks by state.",
  authority: "anyone",
  readOnly: true,
  input: z.object({ limit: z.coerce.number().int().min(1).max(MOST_RUNS).default(50) }),
  output: z.object({ runs: z.array(runDigestView), hasMore: z.boolean() }),
  run: ({ limit }, session) =>
    session.journal.snapshot(() => {
      const runs = listRuns(session.journal, limit + 1);
      return {
        runs: runs.slice(0, limit).map((run) => viewRunDigest(session, run)),
        hasMore: runs.length > limit,
      };
    }),
});
