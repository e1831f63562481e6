import * as z from "zod";
import type { AgentSummary } from "../../agents/types.ts";
import type { Session } from "../../app/session.ts";
import { runLockFile } from "../../config/places.ts";
import { formatIso } from "../../core/time.ts";
import { addUsage, type Usage } from "../../core/usage.ts";
import { endCrashed, tallyOf } from "../../engine/decide/account.ts";
import { attemptFolderOf } from "../../engine/run-names.ts";
import type { RunRecord } from "../../engine/state/run-record.ts";
import type { Spend } from "../../engine/state/spend.ts";
import type { TaskRecord } from "../../engine/state/task-record.ts";
import { listTasks } from "../../engine/store/run-queries.ts";
import { isLocked } from "../../journal/lock.ts";
import { readProgress } from "../../process/jobs/adopt-job.ts";
import { readPull } from "../../pulls/pull-store.ts";
import { readCodeTask } from "../../queues/code/code-task.ts";
import { nextStepOf } from "../../queues/code/readiness.ts";
import { tickCommandOf } from "../../queues/queue-task.ts";
import { readQueueTaskOfRun } from "../../queues/store/queue-queries.ts";
import { type PullView, pullView, viewPull } from "./pull-view.ts";

// Lazy, as building these would add milliseconds to `pawl status`, which only needs their types.
const spendView = z.lazy(() =>
  z.object({
    /** Null is unknown, which is not zero. */
    costUsd: z.number().nullable(),
    /** Invocations of unknown cost, which `costUsd` leaves out. */
    unpriced: z.number(),
    inputTokens: z.number().nullable(),
    outputTokens: z.number().nullable(),
  }),
);

export const taskView = z.lazy(() =>
  z.object({
    id: z.string(),
    title: z.string(),
    state: z.string(),
    attempts: z.number(),
    repairs: z.array(z.string()),
    commit: z.string().nullable(),
    reason: z.string().optional(),
    /** Where its latest work is kept, while that has not been integrated. */
    ref: z.string().optional(),
    unverified: z.boolean(),
    flaky: z.array(z.string()),
    durationMs: z.number().optional(),
    lastAction: z.string().optional(),
    /** The worker that ran its last attempt to have ended. */
    worker: z.string().optional(),
    ...spendView.unwrap().shape,
  }),
);

export const runView = z.lazy(() =>
  z.object({
    id: z.string(),
    plan: z.string(),
    target: z.string(),
    attempt: z.number(),
    outcome: z.enum([
      "running",
      "success",
      "failed",
      "held",
      "waiting",
      "canceled",
      "interrupted",
      "crashed",
    ]),
    summary: z.string(),
    next: z.string().optional(),
    /** The run's own branch, while it holds work that has not landed. */
    branch: z.string().optional(),
    pullRequest: pullView.optional(),
    startedAt: z.string().optional(),
    endedAt: z.string().optional(),
    ...spendView.unwrap().shape,
    tasks: z.array(taskView),
  }),
);

type SpendView = z.output<typeof spendView>;
export type TaskView = z.output<typeof taskView>;
export type RunView = z.output<typeof runView>;

export function viewRun(session: Session, run: RunRecord, { withTasks } = { withTasks: true }): RunView {
  // A run that has not ended is summed up from its tasks.
  const tasks = withTasks || run.ending === undefined ? listTasks(session.journal, run.id) : [];
  const isRunning = run.ending === undefined && isLocked(runLockFile(session.places, run.id));
  const standing = isRunning
    ? { outcome: "running" as const, summary: tallyOf(run, tasks) }
    : (run.ending ?? endCrashed(run, tasks));
  const live = new Map(
    tasks
      .filter(({ isAttemptOpen }) => isAttemptOpen)
      .map((task) => [task.id, progressOf(session, run, task)]),
  );
  const now = run.endedAt ?? Date.now();
  const view: RunView = {
    id: run.id,
    plan: run.source,
    target: run.target,
    attempt: run.attempt,
    ...standing,
    branch: run.head && run.head.tip !== run.head.landed ? run.branch : undefined,
    startedAt: formatIso(run.startedAt),
    endedAt: run.endedAt === undefined ? undefined : formatIso(run.endedAt),
    ...viewSpend(run.spend, [...live.values()]),
    tasks: tasks.map((task) => viewTask(task, live.get(task.id), now)),
  };
  const advised = withQueueAdvice(session, view);
  const pull = readPull(session.journal, run.id);
  return pull === undefined ? advised : withPull(advised, viewPull(pull));
}

/** The engine's advice is for a plan, such as to run the same command again. A queue has its own. */
function withQueueAdvice({ journal }: Session, view: RunView): RunView {
  const queued = view.next === undefined ? undefined : readQueueTaskOfRun(journal, view.id);
  if (queued === undefined) return view;
  const hasDeadWorker = queued.state === "active";
  return { ...view, next: hasDeadWorker ? tickCommandOf(queued) : nextStepOf(readCodeTask(journal, queued)) };
}

const OUTCOMES_OF_PULL: Partial<Record<PullView["state"], RunView["outcome"]>> = {
  ready: "success",
  merged: "success",
  empty: "success",
  stuck: "failed",
  closed: "canceled",
};

/** The engine holds such a run on its branch. How it ends is then a matter of its pull request. */
function withPull(view: RunView, pullRequest: PullView): RunView {
  const { state, summary, next, number } = pullRequest;
  if (view.outcome !== "held" || state === "building") return { ...view, pullRequest };
  const isOpen = state === "checking" && number !== undefined;
  const outcome = isOpen ? "success" : (OUTCOMES_OF_PULL[state] ?? "held");
  const tasks = view.tasks.map((task) =>
    state === "merged" && task.state === "integrated" ? { ...task, state: "landed" } : task,
  );
  const note = tasks.some(({ unverified }) => unverified)
    ? " Some of its work is unverified, with no check."
    : "";
  return { ...view, outcome, summary: summary + note, next, tasks, pullRequest };
}

export function viewOneTask(session: Session, run: RunRecord, task: TaskRecord): TaskView {
  const progress = task.isAttemptOpen ? progressOf(session, run, task) : undefined;
  return viewTask(task, progress, run.endedAt ?? Date.now());
}

function progressOf(
  { places }: Session,
  run: RunRecord,
  { id, attempt }: TaskRecord,
): AgentSummary | undefined {
  return readProgress(attemptFolderOf(places, run.id, id, attempt?.id ?? ""));
}

function viewTask(task: TaskRecord, progress: AgentSummary | undefined, now: number): TaskView {
  const { costUsd, unpriced, inputTokens, outputTokens } = viewSpend(task.spend, [progress]);
  return {
    id: task.id,
    title: task.title,
    state: task.state,
    attempts: task.attempts,
    repairs: task.rounds.map(({ repair }) => repair),
    commit: task.commit ?? null,
    reason: task.reason,
    ref: task.commit === undefined || task.isReopened ? task.work?.ref : undefined,
    unverified: task.isUnverified,
    flaky: task.flakyChecks,
    durationMs:
      task.startedAt === undefined ? undefined : Math.max(0, (task.endedAt ?? now) - task.startedAt),
    lastAction: progress?.lastAction,
    worker: task.seat?.worker,
    costUsd,
    unpriced,
    inputTokens,
    outputTokens,
  };
}

/** With what the running attempts have reported so far. */
function viewSpend(spend: Spend, live: (AgentSummary | undefined)[]): SpendView {
  const total = live.reduce<Usage>(
    (sum, progress) => (progress ? addUsage(sum, progress.usage) : sum),
    spend,
  );
  const { costUsd = null, inputTokens = null, outputTokens = null } = total;
  return { costUsd, unpriced: spend.unpriced, inputTokens, outputTokens };
}
