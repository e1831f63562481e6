import * as z from "zod";
import { groupBy } from "../../core/group-by.ts";
import { count, listSome } from "../../core/text.ts";
import { type Facts, ITEM_STATES, type ItemStanding } from "../../projects/assess-items.ts";
import {
  assessProject,
  PROJECT_STATUSES,
  type RequirementStanding,
  type Standing,
} from "../../projects/assess-project.ts";
import { queueOf, specFileOf } from "../../projects/project-names.ts";
import { branchOf } from "../../projects/project-record.ts";

const RULE =
  "A finished item or milestone never completes the project. It is complete only when every requirement's check passes on the final tree, and no item or decision is left.";

const strings = z.array(z.string());

const requirementView = z.object({
  id: z.string(),
  text: z.string(),
  kind: z.string(),
  items: strings,
  check: z.string(),
  files: strings,
  state: z.enum(["met", "unmet", "blocked", "unchecked"]),
  failure: z.object({ message: z.string(), detail: z.string() }).optional(),
  evidence: z.array(
    z.object({ command: z.string(), verdict: z.string(), tree: z.string(), output: z.string().optional() }),
  ),
});

const itemView = z.object({
  id: z.string(),
  title: z.string(),
  state: z.enum(ITEM_STATES),
  task: z.string().optional(),
  waitsFor: strings,
  isFollowUp: z.boolean(),
});

const milestoneView = z.object({ name: z.string(), isDone: z.boolean(), items: strings });

/** The completion contract with its final acceptance. Milestones and the project each have a status of their own. */
export const projectView = z.object({
  name: z.string(),
  status: z.enum(PROJECT_STATUSES),
  isComplete: z.boolean(),
  summary: z.string(),
  milestoneStatus: z.string(),
  next: z.string(),
  unmet: strings,
  blockers: z.array(
    z.object({ subject: z.string(), reason: z.string(), unblock: z.string(), gate: z.string().optional() }),
  ),
  file: z.string(),
  version: z.number(),
  /** Whether the file says something other than the pinned contract, which is what this view shows. */
  hasDrift: z.boolean(),
  queue: z.string(),
  branch: z.string(),
  /** What the requirements were checked on. Absent once the tree or the contract has changed. */
  checked: z.object({ commit: z.string(), tree: z.string() }).optional(),
  outcome: z.string(),
  scope: z.object({ in: strings, out: strings }),
  rule: z.string(),
  requirements: z.array(requirementView),
  milestones: z.array(milestoneView),
  backlog: z.array(itemView),
  decisions: z.array(
    z.object({
      id: z.string(),
      question: z.string(),
      authority: z.string(),
      gate: z.string(),
      answer: z.string().optional(),
    }),
  ),
});

export type ProjectView = z.output<typeof projectView>;

export function viewProject(facts: Facts): ProjectView {
  const { project, tip } = facts;
  const { name, spec, version } = project;
  const standing = assessProject(facts);
  const { status, acceptance } = standing;
  const requirements = standing.requirements.map(viewRequirement);
  const unmet = requirements
    .filter(({ state }) => state !== "met" && state !== "blocked")
    .map(({ id }) => id);
  const milestones = groupMilestones(standing.items);
  const done = milestones.filter(({ isDone }) => isDone);

  return {
    ...{ name, status, isComplete: status === "complete" },
    summary: summarize(standing, unmet),
    milestoneStatus: `${done.length} of ${count(milestones.length, "milestone")} done.`,
    next: nextActionOf(facts, standing),
    unmet,
    blockers: standing.blockers,
    ...{ file: specFileOf(name), version, hasDrift: facts.drift !== undefined },
    ...{ queue: queueOf(name), branch: tip?.branch ?? branchOf(project) },
    checked: acceptance && { commit: acceptance.commit, tree: acceptance.tree },
    ...{ outcome: spec.outcome, scope: spec.scope, rule: RULE, requirements, milestones },
    backlog: standing.items.map(({ item: { id, title }, task, ...rest }) => ({
      id,
      title,
      task: task?.id,
      ...rest,
    })),
    decisions: facts.decisions.map(({ id, question, authority, gate }) => {
      return { id, question, authority, gate: gate.id, answer: gate.answer?.text };
    }),
  };
}

function viewRequirement({
  requirement,
  finding,
  items,
}: RequirementStanding): z.output<typeof requirementView> {
  const { id, text, kind, check, evidence: files } = requirement;
  const evidence = (finding?.evidence ?? []).map(({ check: { command }, verdict, tree, output }) => {
    return { command, verdict, tree, output: output?.file };
  });
  const ifNotMet = finding?.obstacle === undefined ? "unmet" : "blocked";
  const ifRun = finding?.isMet ? "met" : ifNotMet;
  const state = evidence.length === 0 ? "unchecked" : ifRun;
  return { id, text, kind, items, check, files, state, failure: finding?.failure, evidence };
}

function groupMilestones(items: ItemStanding[]): ProjectView["milestones"] {
  const planned = items.filter(({ isFollowUp }) => !isFollowUp);
  return [...groupBy(planned, ({ item }) => item.milestone ?? item.id)].map(([name, members]) => ({
    name,
    isDone: members.every(({ state }) => state === "done"),
    items: members.map(({ item }) => item.id),
  }));
}

function summarize({ status, acceptance, requirements, blockers }: Standing, unmet: string[]): string {
  const all = count(requirements.length, "requirement");
  if (status === "complete") return `Complete: ${requirements.length} of ${all} met on the final tree.`;
  const met = requirements.filter(({ finding }) => finding?.isMet);
  const evidence =
    acceptance === undefined || acceptance.setupFailure !== undefined
      ? "its requirements have not been checked on this tree, under this contract"
      : `${met.length} of ${all} met${unmet.length > 0 ? `, but not ${listSome(unmet)}` : ""}`;
  return `Not complete (${status}): ${evidence}${blockers.length > 0 ? `; ${count(blockers.length, "blocker")}` : ""}.`;
}

function nextActionOf({ project, tip }: Facts, { status, blockers }: Standing): string {
  const run = `\`pawl project run --project ${project.name}\``;
  switch (status) {
    case "active":
      return `Run ${run}.`;
    case "blocked":
      return `${blockers[0]?.unblock} Then run ${run}.`;
    case "unmet":
      return `Add the missing work to the backlog in ${specFileOf(project.name)}, or raise \`followUps\`. Then run ${run}.`;
    case "complete":
      if (tip?.branch === project.base) return `Nothing: the work is on ${project.base}.`;
      return `Review ${branchOf(project)}, and merge it into ${project.base} if you have not.`;
  }
}
