import * as z from "zod";
import type { Session } from "../../app/session.ts";
import { listRunActions } from "../../app/steering/list-actions.ts";
import { type EngineEvent, tasksTouchedBy } from "../../engine/state/events.ts";
import type { RunRecord } from "../../engine/state/run-record.ts";
import { findRun, listRuns, listTasks, listTasksUnderWay } from "../../engine/store/run-queries.ts";
import { readDefinitions, readTrail, readTrails } from "../../engine/store/trail.ts";
import type { Journal } from "../../journal/journal.ts";
import { shapeOf } from "../../plans/graph-shape.ts";
import { defineOperation } from "../operation.ts";
import { ATTEMPT_EVENTS, attemptView, traceAttempts } from "../views/attempt-view.ts";
import { runDigestView, viewRunDigest } from "../views/run-digest-view.ts";
import { runView, viewRun } from "../views/run-view.ts";
import { actionsView, titleOfRun } from "../views/subject-view.ts";

const MOST_RUNS = 1000;
const RESHAPING: EngineEvent["type"][] = ["run.start", "task.defined", "task.removed"];

const runChoice = z.object({ run: z.string().optional() });

const runDetailView = runView.unwrap().extend({
  title: z.string(),
  /** The repository's checks, which every task must pass. */
  checks: z.array(z.string()),
  gates: z.array(z.object({ id: z.string(), kind: z.string(), question: z.string() })),
  attempts: z.array(attemptView),
  actions: actionsView,
  /** Now, or when the run ended. */
  asOf: z.number(),
  /** Pass it as `after` to get only what changes from here on. */
  seq: z.number(),
  /** `tasks` and `attempts` leave out the tasks that are as they were at `after`. */
  isPartial: z.boolean(),
});

export type RunDetailView = z.output<typeof runDetailView>;

export const runShow = defineOperation({
  name: "run.show",
  summary: "Show one run: its tasks, its attempts by slot, its gates and its cost.",
  authority: "anyone",
  readOnly: true,
  input: runChoice.extend({ after: z.coerce.number().int().min(0).optional() }),
  output: runDetailView,
  run: ({ run, after }, session) =>
    session.journal.snapshot(() => viewRunDetail(session, findRun(session.journal, run), after)),
});

export function viewRunDetail(session: Session, run: RunRecord, after?: number): RunDetailView {
  const { journal } = session;
  const view = viewRun(session, run);
  const changed =
    after !== undefined && view.outcome === "running" ? listChangedTasks(journal, run.id, after) : undefined;
  const events = changed
    ? [...changed].flatMap((task) => readTrail(journal, run.id, task))
    : readTrails(journal, run.id, ATTEMPT_EVENTS);
  const open = Object.values(run.gates).filter(({ answer }) => answer === undefined);
  return {
    ...view,
    title: titleOfRun(journal, run),
    checks: run.checks,
    gates: open.map(({ gate: { id, kind, question } }) => ({ id, kind, question })),
    tasks: view.tasks.filter(({ id }) => changed?.has(id) ?? true),
    attempts: traceAttempts(events),
    actions: listRunActions(session, run),
    asOf: run.endedAt ?? Date.now(),
    seq: journal.head().seq,
    isPartial: changed !== undefined,
  };
}

/** With those under way, whose time and cost move with no event. Undefined if the list of tasks may have changed. */
function listChangedTasks(journal: Journal, run: string, after: number): Set<string> | undefined {
  const events = journal.read<EngineEvent>(run, after).map(({ event }) => event);
  if (events.some(({ type }) => RESHAPING.includes(type))) return undefined;
  return new Set([...events.flatMap(tasksTouchedBy), ...listTasksUnderWay(journal, run)]);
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
