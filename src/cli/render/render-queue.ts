import { shortCommit } from "../../core/names.ts";
import { count, indent } from "../../core/text.ts";
import type { StatusView } from "../../operations/queues/inspect-queue.ts";
import type { RouteView } from "../../operations/queues/route-message.ts";
import type { SummaryView } from "../../operations/queues/summarize.ts";
import type { QueueTaskView } from "../../operations/views/queue-task-view.ts";
import type { TickView } from "../../operations/views/tick-view.ts";
import { table } from "./table.ts";

export function renderTask(task: QueueTaskView, more: string[][] = []): string {
  const { id, state, title, judgement, revision, revisedBy, supersedes, parking, evidence } = task;
  const pull = task.state === "done" ? task.pullRequest : undefined;
  const rows = [
    ["parked", parking?.reason],
    ["revises", revision && `${revision.source}, round ${revision.round}`],
    ...Object.entries(revision?.strategy ?? {}),
    ["forced past", revision?.overrode.join(" ")],
    ["replaces", supersedes.join(", ")],
    [judgement?.blocker === undefined ? "result" : "blocker", judgement?.summary],
    ["patch", task.stage === "applied" ? "applied to your checkout" : undefined],
    ["pull request", pull && [pull.summary, pull.url].filter(Boolean).join(" ")],
    ...more,
    ["unmet", judgement?.unmet.join("; ")],
    ["report", judgement?.report],
    ["evidence", evidence],
    revisedBy === undefined
      ? ["next", parking?.next ?? (pull ?? judgement)?.next]
      : ["revised by", revisedBy],
  ].flatMap(([label = "", value]) => (value ? [[label, value]] : []));
  const heading = `${id}  ${judgement?.outcome ?? state}  ${title}`;
  return rows.length === 0 ? heading : `${heading}\n${indent(table(rows))}`;
}

export function renderTasks(tasks: QueueTaskView[]): string {
  return tasks.map((task) => renderTask(task)).join("\n");
}

function renderCounts({ queue, counts }: Pick<StatusView, "queue" | "counts">): string {
  const parts = Object.entries(counts).flatMap(([state, amount]) => (amount > 0 ? `${amount} ${state}` : []));
  return `Queue ${queue}: ${parts.join(", ") || "empty"}.`;
}

export function renderStatus(status: StatusView): string {
  const { queue, worker, tasks, queues } = status;
  const others = queues.filter((name) => name !== queue);
  return [
    renderCounts(status),
    worker === "dead" && `Its worker died. \`pawl queue run --queue ${queue}\` adopts the attempt.`,
    renderTasks(tasks),
    others.length > 0 && `Other queues: ${others.join(", ")}.`,
  ]
    .filter(Boolean)
    .join("\n");
}

export function renderTick({ queue, outcome, task }: TickView): string {
  if (task !== undefined) return renderTask(task);
  return outcome === "busy"
    ? `Another process is working on the queue ${queue}.`
    : `No task is due in the queue ${queue}.`;
}

export function renderRouting({ intent, action, task, tick, status }: RouteView): string {
  if (action === undefined) return intent;
  if (status !== undefined) return renderStatus(status);
  if (task !== undefined) return `${action}: ${renderTask(task)}`;
  return tick === undefined ? "The message does not invoke a queue. Nothing was done." : renderTick(tick);
}

export function renderSummary({ queues, runs }: SummaryView): string {
  const ofQueues = queues.map((queue) => {
    const tasks = queue.tasks.map((task) => {
      const results = task.verification.map(({ check, verdict, tree }) => [
        verdict,
        `${check} (tree ${shortCommit(tree)})`,
      ]);
      return renderTask(task, results);
    });
    return [renderCounts(queue), ...tasks, ...queue.memory].join("\n");
  });
  const ofRuns = runs.map(
    ({ id, outcome, summary }) => `Run ${id}: ${outcome}. ${summary}\n    pawl audit ${id}`,
  );
  return [...ofQueues, ...ofRuns].join("\n\n") || "Nothing has been queued or run yet.";
}

export function renderExport({ folder, files }: { folder: string; files: string[] }): string {
  return `Wrote ${count(files.length, "file")} to ${folder}.`;
}
