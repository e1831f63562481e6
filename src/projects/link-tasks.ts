import { fenced, section } from "../core/markdown.ts";
import type { Journal } from "../journal/journal.ts";
import { appendTask } from "../queues/add-task.ts";
import { hasEnded, isStopping } from "../queues/queue-task.ts";
import { cancelQueueTask } from "../queues/steer-queue.ts";
import { assessItems, type Facts } from "./assess-items.ts";
import { digestOfItem, itemsOf } from "./backlog.ts";
import { followRevisions } from "./gather-facts.ts";
import { queueOf } from "./project-names.ts";
import { branchOf, type Link, type ProjectRecord } from "./project-record.ts";
import { recordProjectEvent } from "./project-store.ts";
import type { Item, Requirement } from "./spec/spec-schema.ts";

/**
 * Cancels the tasks of items that were changed or removed, and queues one for each item that is ready. A queue
 * knows no dependencies, so the others get theirs later. The caller holds the transaction that gathered the facts.
 */
export function linkTasks(journal: Journal, facts: Facts): void {
  const { project } = facts;
  for (const link of project.links.filter(({ item }) => !facts.tasks.has(item))) {
    const task = followRevisions(journal, link.task);
    if (!hasEnded(task) && !isStopping(task)) cancelQueueTask(journal, task);
  }

  const ready = assessItems(facts).filter(({ state }) => state === "ready");
  const served = mapRequirements(project);
  const links = ready.map(({ item }): Link => {
    const task = appendTask(journal, {
      queue: queueOf(project.name),
      title: item.title,
      message: describeItem(facts, item, served.get(item.id) ?? []),
      files: item.files,
      checks: item.checks.map((command) => ({ command })),
      project: { name: project.name, item: item.id, branch: branchOf(project) },
    });
    return { item: item.id, digest: digestOfItem(project, item), task: task.id };
  });
  if (links.length > 0) recordProjectEvent(journal, { type: "project.linked", project: project.name, links });
}

/** The requirements that each item serves. */
function mapRequirements(project: ProjectRecord): Map<string, Requirement[]> {
  const served = new Map<string, Requirement[]>();
  for (const requirement of project.spec.requirements) {
    for (const item of new Set(itemsOf(project, requirement)))
      served.set(item, [...(served.get(item) ?? []), requirement]);
  }
  return served;
}

function describeItem({ project, decisions }: Facts, item: Item, served: Requirement[]): string {
  const { brief, outcome, scope } = project.spec;
  const bullets = (lines: string[]): string => lines.map((line) => `- ${line}`).join("\n");
  const decided = decisions.flatMap(({ question, gate }) =>
    gate.answer === undefined ? [] : `${question} ${gate.answer.text}`,
  );
  const requirements = served.map(({ id, text, check, evidence }) => {
    const files = evidence.length > 0 ? `\nThe final tree must hold: ${evidence.join(", ")}` : "";
    return `${id}: ${text}${files}\nAt the project's end, this must pass:\n${fenced(check)}`;
  });
  const parts = [
    item.goal ?? item.title,
    `This is item ${item.id} of the project ${project.name}. Do only this item; others follow.`,
    section("The requirements that it serves", requirements.join("\n\n")),
    section("The project's outcome", outcome),
    section("Out of scope", bullets(scope.out)),
    section("Decided", bullets(decided)),
    section("The project's brief", brief),
  ];
  return parts.filter(Boolean).join("\n\n");
}
