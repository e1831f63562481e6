import { formatDuration } from "../../core/duration.ts";
import { shortCommit } from "../../core/names.ts";
import { oneLine } from "../../core/text.ts";
import { describeCost } from "../../core/usage.ts";
import type { RunView, TaskView } from "../../operations/views/run-view.ts";
import { table } from "./table.ts";

const LONGEST_TITLE = 36;
const MOST_ROWS = 60;
const AT_REST = ["landed", "verified", "pending", "skipped"];

export function renderStatus(runs: RunView[]): string {
  const [newest, ...older] = runs;
  if (newest === undefined) return "No run yet. Start one with `pawl run PLAN`.";
  const earlier =
    older.length === 0
      ? []
      : ["", "Earlier runs:", table(older.map(({ id, outcome, summary }) => [id, outcome, summary]))];
  return [`${newest.id}: ${newest.plan} onto ${newest.target}`, renderRun(newest), ...earlier].join("\n");
}

export function renderRun(run: RunView): string {
  const cost = describeCost(run);
  const lines = [
    ...(run.tasks.length === 0 ? [] : [renderTasks(run.tasks, MOST_ROWS), ""]),
    `${run.outcome}: ${run.summary}`,
    ...(cost === "" ? [] : [`Cost: ${cost}`]),
    ...(run.next === undefined ? [] : [`Next: ${run.next}`]),
  ];
  return lines.join("\n");
}

/** When not all fit, those that are at work or need attention come first. */
export function renderTasks(tasks: TaskView[], mostRows: number): string {
  const urgent = tasks.filter(({ state }) => !AT_REST.includes(state));
  const chosen = new Set(
    [...urgent, ...tasks.filter(({ state }) => AT_REST.includes(state))].slice(0, mostRows),
  );
  const rows = tasks
    .filter((task) => chosen.has(task))
    .map((task) => [
      oneLine(`${task.id} ${task.title}`, LONGEST_TITLE),
      task.state,
      task.durationMs === undefined ? "" : formatDuration(task.durationMs),
      describeCost(task),
      oneLine(noteOn(task), 400),
    ]);
  const hidden =
    tasks.length > chosen.size
      ? [`… and ${tasks.length - chosen.size} more; \`pawl status --json\` lists all.`]
      : [];
  return [table([["TASK", "STATE", "TIME", "COST", "LAST ACTION"], ...rows]), ...hidden].join("\n");
}

function noteOn({ state, commit, reason, ref, lastAction, repairs, flaky, unverified }: TaskView): string {
  const notes = [
    commit && shortCommit(commit),
    lastAction ?? reason,
    repairs.length > 0 && `(repairs: ${repairs.join(", ")})`,
    flaky.length > 0 && `(flaky: ${flaky.join(", ")})`,
    unverified && "(unverified)",
    ref && (state === "quarantined" || state === "canceled") && `Its work is on ${ref}.`,
  ];
  return notes.filter(Boolean).join(" ");
}
