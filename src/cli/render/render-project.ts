import { shortCommit } from "../../core/names.ts";
import { indent, oneLine } from "../../core/text.ts";
import type { OutputOf } from "../../operations/operation.ts";
import type { projectIntake } from "../../operations/projects/project-intake.ts";
import type { ProjectView } from "../../operations/views/project-view.ts";
import { table } from "./table.ts";

const TAIL_LINES = 5;

export function renderIntake({ name, file, isSkeleton, problems }: OutputOf<typeof projectIntake>): string {
  if (problems !== undefined)
    return `The agent wrote no sound spec. Its last draft is in ${file}.\n${problems}`;
  const task = isSkeleton ? "No agent drafted it: fill in its blanks" : "Read it";
  return `Wrote ${file}. ${task}, then run \`pawl project plan --project ${name}\`.`;
}

export function renderProject(view: ProjectView): string {
  const { name, version, branch, checked, hasDrift, file } = view;
  const place = checked === undefined ? branch : `${branch}, checked at ${shortCommit(checked.commit)}`;
  const parts = [
    `Project ${name}, contract version ${version}, on ${place}\n${oneLine(view.outcome, 300)}`,
    renderBacklog(view),
    renderRequirements(view),
    ...view.requirements.map(renderFailure),
    ...view.blockers.map(
      ({ subject, reason, unblock }) => `Blocked on ${subject}:\n${indent(`${reason}\n${unblock}`)}`,
    ),
    hasDrift && `${file} differs from the pinned contract, which is the one shown here.`,
    table([
      ["Milestones:", view.milestoneStatus],
      ["Project:", view.summary],
      ["Next:", view.next],
    ]),
  ];
  return parts.filter(Boolean).join("\n\n");
}

function renderBacklog({ backlog, milestones }: ProjectView): string {
  const milestoneOf = new Map(milestones.flatMap(({ name, items }) => items.map((id) => [id, name])));
  const rows = backlog.map(({ id, title, state, task = "", waitsFor }) => [
    id,
    milestoneOf.get(id) ?? "(follow-up)",
    state === "pending" ? `after ${waitsFor.join(", ")}` : state,
    task,
    oneLine(title, 72),
  ]);
  return table([["ITEM", "MILESTONE", "STATE", "TASK", "TITLE"], ...rows]);
}

function renderRequirements({ requirements }: ProjectView): string {
  const rows = requirements.map(({ id, state, items, check, text }) => {
    return [id, state, items.join(", "), oneLine(check, 40), oneLine(text, 72)];
  });
  return table([["REQUIREMENT", "STATE", "ITEMS", "CHECK", "TEXT"], ...rows]);
}

function renderFailure({ id, failure, evidence }: ProjectView["requirements"][number]): string {
  if (failure === undefined) return "";
  const tail = failure.detail.trimEnd().split("\n").slice(-TAIL_LINES).join("\n");
  const outputs = evidence.flatMap(({ output }) => (output === undefined ? [] : `  Output: ${output}`));
  return [`${id} is unmet: ${failure.message}`, tail && indent(tail), ...outputs].filter(Boolean).join("\n");
}
