import { assessItems, type Facts, type ItemStanding } from "./assess-items.ts";
import { followUpsOf, itemsOf } from "./backlog.ts";
import { type Blocker, findBlockers } from "./find-blockers.ts";
import type { Acceptance, Finding } from "./project-record.ts";
import type { Requirement } from "./spec/spec-schema.ts";

/** `active`: Pawl can go on by itself. `blocked`: it needs a person. `unmet`: it has tried all that it may. */
export const PROJECT_STATUSES = ["complete", "active", "blocked", "unmet"] as const;

export interface RequirementStanding {
  requirement: Requirement;
  /** Absent until its checks have run on this tree, under this contract. */
  finding?: Finding;
  items: string[];
}

export type Step =
  | { do: "work"; on: ItemStanding }
  | { do: "check" }
  | { do: "extend"; requirement: Requirement; finding: Finding };

export interface Standing {
  status: (typeof PROJECT_STATUSES)[number];
  items: ItemStanding[];
  requirements: RequirementStanding[];
  /** Absent when there is none, or when the tree or the contract has changed since. */
  acceptance?: Acceptance;
  blockers: Blocker[];
  /** What Pawl can do next by itself. */
  step?: Step;
}

/** A dead worker's task comes first, and new work last. */
const WORK_ORDER = ["active", "needs_revision", "queued", "ready"];

export function assessProject(facts: Facts): Standing {
  const { project, tip } = facts;
  const isCurrent = project.acceptance?.version === project.version && project.acceptance.tree === tip?.tree;
  const acceptance = isCurrent ? project.acceptance : undefined;
  const items = assessItems(facts);
  const requirements = project.spec.requirements.map((requirement) => ({
    requirement,
    finding: acceptance?.findings.find((finding) => finding.requirement === requirement.id),
    items: itemsOf(project, requirement),
  }));

  const blockers = findBlockers(facts, items, acceptance);
  const step = chooseStep(facts, items, requirements, acceptance);
  const standing = { items, requirements, acceptance, blockers, step };
  const isAccepted = requirements.every(({ finding }) => finding?.isMet);

  if (step !== undefined) return { ...standing, status: "active" };
  if (blockers.length > 0) return { ...standing, status: "blocked" };
  // The spec has changed, and is yet to be pinned.
  if (facts.drift !== undefined) return { ...standing, status: "active" };
  return { ...standing, status: isAccepted && items.every(isSettled) ? "complete" : "unmet" };
}

/** A follow-up is only a try at a requirement. One that came to nothing leaves no work to do. */
function isSettled({ state, isFollowUp }: ItemStanding): boolean {
  return state === "done" || (isFollowUp && state === "stopped");
}

function chooseStep(
  { project }: Facts,
  items: ItemStanding[],
  requirements: RequirementStanding[],
  acceptance: Acceptance | undefined,
): Step | undefined {
  const [due] = WORK_ORDER.flatMap((wanted) => items.filter(({ state }) => state === wanted));
  if (due !== undefined) return { do: "work", on: due };
  if (acceptance === undefined) return { do: "check" };
  if (acceptance.setupFailure !== undefined) return undefined;

  // One at a time, as the work for one requirement often meets others too.
  const settled = new Set(items.filter(isSettled).map(({ item }) => item.id));
  for (const { requirement, finding, items: ids } of requirements) {
    const mayExtend = followUpsOf(project, requirement).length < project.spec.followUps;
    const isFailing = finding?.isMet === false && finding.obstacle === undefined;
    if (isFailing && mayExtend && ids.every((id) => settled.has(id)))
      return { do: "extend", requirement, finding };
  }
  return undefined;
}
