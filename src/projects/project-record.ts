import type { Evidence } from "../core/evidence.ts";
import type { Failure } from "../core/failure.ts";
import { ownBranchOf } from "./project-names.ts";
import type { Item, Spec } from "./spec/spec-schema.ts";

/** What one requirement's checks showed. */
export interface Finding {
  requirement: string;
  isMet: boolean;
  evidence: Evidence[];
  /** The first check that did not pass, and the end of its output. */
  failure?: { message: string; detail: string };
  /** A check could not run, or lacked a permission. That says nothing of the work, and only a person can clear it. */
  obstacle?: Failure;
}

/** Every requirement's checks, run on one tree under one version of the contract. It says nothing of any other. */
export interface Acceptance {
  version: number;
  commit: string;
  tree: string;
  findings: Finding[];
  setupFailure?: Failure;
}

/** An item that Pawl added, for a requirement that still failed when its items were done. */
export interface FollowUp {
  item: Item;
  requirement: string;
  /** The requirement's check as it was then. Under another, the follow-up no longer applies. */
  check: string;
}

/** Ties an item, as it read when the task was made, to that task. Revisions follow from the task. */
export interface Link {
  item: string;
  digest: string;
  task: string;
}

/** A change that shrinks the contract, and the gate that asks about it. */
interface Proposal {
  digest: string;
  gate: string;
}

export type ProjectEvent = { project: string } & (
  | { type: "project.pinned"; spec: Spec; digest: string; base: string; approvedBy?: string }
  | { type: "project.proposed"; proposal?: Proposal }
  /** All the links of one step, as each event stores the whole record again. Version 0.1.0 wrote one `link`. */
  | ({ type: "project.linked" } & ({ links: Link[] } | { link: Link }))
  | { type: "project.extended"; followUp: FollowUp }
  | { type: "project.checked"; acceptance: Acceptance }
  /** How one `project run` ended. Completion is never read from it. */
  | { type: "project.stopped"; status: string; summary: string }
);

export interface ProjectRecord {
  name: string;
  /** The pinned contract, its digest and its version, from 1. */
  spec: Spec;
  digest: string;
  version: number;
  /** The user's branch when the project was first planned. */
  base: string;
  proposal?: Proposal;
  links: Link[];
  followUps: FollowUp[];
  acceptance?: Acceptance;
}

/** Where its work accumulates. */
export function branchOf({ name, spec, base }: ProjectRecord): string {
  return spec.land ? base : ownBranchOf(name);
}

export function reduceProject(project: ProjectRecord | undefined, event: ProjectEvent): ProjectRecord {
  if (event.type === "project.pinned") {
    const { spec, digest, base } = event;
    const before = project ?? { name: event.project, version: 0, links: [], followUps: [] };
    return { ...before, spec, digest, base, version: before.version + 1, proposal: undefined };
  }
  if (project === undefined)
    throw new Error(`The journal has ${event.type} for ${event.project}, which was never planned.`);

  switch (event.type) {
    case "project.proposed":
      return { ...project, proposal: event.proposal };
    case "project.linked": {
      const links = "links" in event ? event.links : [event.link];
      const relinked = new Set(links.map(({ item }) => item));
      return { ...project, links: [...project.links.filter(({ item }) => !relinked.has(item)), ...links] };
    }
    case "project.extended":
      return { ...project, followUps: [...project.followUps, event.followUp] };
    case "project.checked":
      return { ...project, acceptance: event.acceptance };
    case "project.stopped":
      return project;
  }
}
