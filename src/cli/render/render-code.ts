import { shortCommit } from "../../core/names.ts";
import { count, indent, joinLines, listSome, oneLine } from "../../core/text.ts";
import type { OutputOf } from "../../operations/operation.ts";
import type { ApplyPlanView, taskAutoflow, worktreeCleanup } from "../../operations/queues/apply-code.ts";
import type { worktreeExport, worktreeInspect } from "../../operations/queues/inspect-code.ts";
import type { CodeTaskView } from "../../operations/views/code-view.ts";
import { describeChangedFile } from "../../queues/code/changed-files.ts";
import { table } from "./table.ts";

function describeStage({ stage, isCleaned, isUnverified }: CodeTaskView): string {
  return [stage, isUnverified && "unverified", isCleaned && "cleaned"].filter(Boolean).join(", ");
}

export function renderCodeTasks({ tasks }: { tasks: CodeTaskView[] }): string {
  if (tasks.length === 0) return "No task of this queue has run yet.";
  const rows = tasks.map((task) => [task.id, task.outcome, describeStage(task), oneLine(task.title, 60)]);
  const next = tasks.find((task) => task.next !== undefined)?.next;
  return joinLines([table([["TASK", "JUDGEMENT", "STAGE", "TITLE"], ...rows]), next && `Next: ${next}`]);
}

export function renderInspection(view: OutputOf<typeof worktreeInspect>): string {
  const { id, title, outcome, commit, base, unmet, files, refs, patch, next } = view;
  return joinLines([
    `Task ${id} (${outcome}; ${describeStage(view)}): ${title}`,
    commit && base && `Work: ${shortCommit(commit)}, on ${shortCommit(base)}`,
    ...files.map((file) => indent(describeChangedFile(file))),
    unmet.length > 0 && `Unmet checks: ${listSome(unmet)}`,
    ...refs.map(({ ref }) => `Kept on ${ref}`),
    patch && `Patch: ${patch}`,
    next && `Next: ${next}`,
  ]);
}

export function renderExport({ files, tree, patch }: OutputOf<typeof worktreeExport>): string {
  return `Exported ${count(files.length, "file")}, verified to give tree ${shortCommit(tree)}: ${patch}`;
}

export function renderApplyPlan({
  status,
  summary,
  hasBaseMoved,
  applied,
}: ApplyPlanView & { applied?: boolean }): string {
  const isUntested = hasBaseMoved && status === "ready";
  return joinLines([
    `${applied ? "applied" : status}: ${summary}`,
    isUntested && "HEAD has moved since the checks passed, and none has run on the two together.",
  ]);
}

export function renderFlow({ steps, plan, task, isDone }: OutputOf<typeof taskAutoflow>): string {
  const next = isDone || task.stage === "not_ready" ? task.next : undefined;
  return joinLines([
    table(steps.map(({ step, file }) => [step, file])),
    plan && renderApplyPlan(plan),
    next && `Next: ${next}`,
  ]);
}

export function renderCleanup({ removed, kept, patch }: OutputOf<typeof worktreeCleanup>): string {
  return joinLines([
    `Removed ${count(removed.length, "ref")}. The work stays in ${patch}`,
    ...kept.map((ref) => `Kept ${ref}: the patch does not hold it.`),
  ]);
}
