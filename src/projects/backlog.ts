import type { Check } from "../core/contract.ts";
import { digestOf } from "../core/digest.ts";
import { fenced } from "../core/markdown.ts";
import { shellQuote } from "../core/shell.ts";
import type { Finding, FollowUp, ProjectRecord } from "./project-record.ts";
import type { Item, Requirement } from "./spec/spec-schema.ts";

/** Its command, then a look for each file that it names as evidence. */
export function checksOf({ check, evidence }: Requirement): Check[] {
  return [check, ...evidence.map((file) => `test -e ${shellQuote(file)}`)].map((command) => ({ command }));
}

export function followUpsOf({ followUps }: ProjectRecord, { id, check }: Requirement): FollowUp[] {
  return followUps.filter((followUp) => followUp.requirement === id && followUp.check === check);
}

/** The spec's items in order, then the follow-ups that still apply. */
export function backlogOf(project: ProjectRecord): Item[] {
  const followUps = project.spec.requirements.flatMap((requirement) => followUpsOf(project, requirement));
  return [...project.spec.backlog, ...followUps.map(({ item }) => item)];
}

/** The ids of the items that deliver a requirement, Pawl's follow-ups included. */
export function itemsOf(project: ProjectRecord, requirement: Requirement): string[] {
  return [...requirement.items, ...followUpsOf(project, requirement).map(({ item }) => item.id)];
}

/** Identifies the work that an item asks for. Moving it, or changing what it needs, does not make it new. */
export function digestOfItem({ spec }: ProjectRecord, { id, title, goal, files, checks }: Item): string {
  // A task that was made before a decision was raised would never hear the answer.
  const questions = spec.decisions.flatMap(({ blocks, question }) => (blocks.includes(id) ? question : []));
  return digestOf([title, goal, files, checks, questions]);
}

export function followUpFor(
  project: ProjectRecord,
  requirement: Requirement,
  { failure }: Finding,
): FollowUp {
  const { id, text, check } = requirement;
  const earlier = project.followUps.filter((followUp) => followUp.requirement === id);
  const goal = [
    "The backlog items of this requirement are done, yet it is not met. Find what is missing and add it, without breaking another requirement.",
    failure?.message,
    failure?.detail && fenced(failure.detail),
  ];
  const item = {
    // No id in a spec can hold a plus sign.
    id: `${id}+${earlier.length + 1}`,
    title: `Meet ${id}: ${text}`,
    goal: goal.filter(Boolean).join("\n\n"),
    needs: [],
    files: [],
    checks: checksOf(requirement).map(({ command }) => command),
  };
  return { item, requirement: id, check };
}
