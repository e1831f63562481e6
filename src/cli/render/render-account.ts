import { formatDuration } from "../../core/duration.ts";
import { shortCommit } from "../../core/names.ts";
import { indent, oneLine } from "../../core/text.ts";
import { describeCost } from "../../core/usage.ts";
import type { DiffView } from "../../operations/account/show-diff.ts";
import type { TaskDetailView } from "../../operations/account/show-task.ts";
import type { NeedView, OverviewView } from "../../operations/views/overview-view.ts";
import { describeChangedFile } from "../../queues/code/changed-files.ts";
import { table } from "./table.ts";

const SIGNS = { hunk: "", context: " ", added: "+", removed: "-", note: "\\ " };

export function renderOverview({ headline, needs, running, standing, ended, landed }: OverviewView): string {
  const runRows = (runs: OverviewView["running"]): string[][] =>
    runs.map((run) => [run.id, run.outcome, describeCost(run), oneLine(run.summary)]);
  const landedRows = landed.tasks.map(({ commit, target, id, title, unverified }) => [
    ...[shortCommit(commit), target],
    oneLine(`${id} ${title}${unverified ? " (unverified)" : ""}`),
  ]);
  return [
    headline,
    ...section("Needs you", needs.map(renderNeed).join("\n")),
    ...section("Running", [table(runRows(running)), ...standing.map(renderNeed)].join("\n")),
    ...section("Ended", table(runRows(ended.runs)), ended.count - ended.runs.length),
    ...section("Landed", table(landedRows), landed.count - landed.tasks.length),
  ].join("\n");
}

function renderNeed({ subject, state, title, detail, next }: NeedView): string {
  const step = subject.kind === "gate" ? `pawl gate show ${subject.id}` : next;
  const notes = [detail, step && `Next: ${step}`].flatMap((note) =>
    note ? indent(oneLine(note, 400), "  ") : [],
  );
  return [`${subject.kind} ${subject.id}, ${state}: ${oneLine(title)}`, ...notes].join("\n");
}

export function renderTaskDetail(task: TaskDetailView): string {
  const { contract } = task;
  const attempts = task.invocations.map(({ id, action, agent, result, failure }) => [
    ...[id, action, agent],
    failure ? oneLine(`${failure.kind}: ${failure.message}`) : result,
  ]);
  const checks = task.checks.map(({ verdict, purpose, tree, durationMs, command }) => [
    ...[verdict, purpose, shortCommit(tree), formatDuration(durationMs)],
    oneLine(command),
  ]);
  const lineage = task.lineage.map(({ id, state, judgement }) => [id, judgement?.outcome ?? state]);
  return [
    `Task ${task.id} of ${task.run.id}: ${task.title}`,
    [task.state, task.unverified && "(unverified)", task.commit, task.reason].filter(Boolean).join(" "),
    ...section(`Contract, version ${contract.version}`, contract.goal),
    ...section("Attempts", table(attempts)),
    ...section("Checks", table(checks)),
    ...section("Judgement", task.history.flatMap(({ ruling, line }) => (ruling ? line : [])).join("\n")),
    ...section("Lineage", lineage.length > 1 ? table(lineage) : ""),
  ].join("\n");
}

export function renderDiff({ range, files, moreFiles }: DiffView): string {
  if (range === undefined) return "The task has no work yet.";
  const shown = files.flatMap((file) => [
    describeChangedFile(file),
    ...(file.lines?.map(({ kind, text }) => SIGNS[kind] + text) ?? ["(large; name it with --path)"]),
    "",
  ]);
  const more = moreFiles > 0 ? [`… and ${moreFiles} more files.`] : [];
  return [...shown, ...more, `As a patch: git diff ${range.base} ${range.commit}`].join("\n");
}

function section(title: string, body: string, more = 0): string[] {
  if (body.trim() === "") return [];
  return [
    "",
    `${title}:`,
    indent(body.replace(/^\n/, ""), "  "),
    ...(more > 0 ? [`  … and ${more} more.`] : []),
  ];
}
