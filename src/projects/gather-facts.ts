import { digestOf } from "../core/digest.ts";
import { InputError } from "../core/errors.ts";
import { findGate } from "../gates/gate-store.ts";
import type { Journal } from "../journal/journal.ts";
import type { QueueTask } from "../queues/queue-task.ts";
import { readRevisionChain } from "../queues/revisions/lineage.ts";
import { findRefusals, type RevisionLimits } from "../queues/revisions/revision-guard.ts";
import { findQueueTask } from "../queues/store/queue-queries.ts";
import type { Facts } from "./assess-items.ts";
import { backlogOf, digestOfItem } from "./backlog.ts";
import { chooseStrategy } from "./choose-strategy.ts";
import { decisionGate } from "./project-gates.ts";
import type { Link, ProjectRecord } from "./project-record.ts";
import { findProject } from "./project-store.ts";
import type { Spec } from "./spec/spec-schema.ts";

/** What lies outside the journal. */
export interface Surroundings {
  /** The spec's file as it is now. Absent: there is none, and the pinned contract stands alone. */
  spec?: Spec | InputError;
  tip?: Facts["tip"];
  limits?: RevisionLimits;
}

export function gatherFacts(journal: Journal, name: string, { spec, tip, limits }: Surroundings): Facts {
  const project = findProject(journal, name);
  const tasks = new Map(
    listCurrentLinks(project).map((link) => [link.item, followRevisions(journal, link.task)]),
  );

  const refusals = new Map<string, string[]>();
  for (const task of tasks.values()) {
    if (task.judgement?.outcome !== "needs_revision") continue;
    const found = findRefusals(readRevisionChain(journal, task), chooseStrategy(task), limits);
    if (found.length > 0) refusals.set(task.id, found);
  }

  const decisions = project.spec.decisions.map((decision) => ({
    ...decision,
    gate: findGate(journal, decisionGate(name, decision).id),
  }));
  return {
    project,
    tasks,
    refusals,
    decisions,
    tip,
    now: Date.now(),
    ...compareSpec(journal, project, spec),
  };
}

/** Those whose item is still in the backlog, and still asks for the same work. */
function listCurrentLinks(project: ProjectRecord): Link[] {
  const digests = new Map(backlogOf(project).map((item) => [item.id, digestOfItem(project, item)]));
  return project.links.filter(({ item, digest }) => digests.get(item) === digest);
}

export function followRevisions(journal: Journal, id: string): QueueTask {
  const task = findQueueTask(journal, id);
  return task.revisedBy === undefined ? task : followRevisions(journal, task.revisedBy);
}

function compareSpec(
  journal: Journal,
  project: ProjectRecord,
  spec: Surroundings["spec"],
): Pick<Facts, "drift" | "proposal"> {
  if (spec instanceof InputError) return { drift: { problems: spec.message } };
  const digest = spec === undefined ? project.digest : digestOf([spec]);
  if (digest === project.digest) return {};
  const { proposal } = project;
  return { drift: {}, proposal: proposal?.digest === digest ? findGate(journal, proposal.gate) : undefined };
}
