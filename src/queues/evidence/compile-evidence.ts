import { type Contract, describeCheck } from "../../core/contract.ts";
import { formatIso } from "../../core/time.ts";
import type { EventOf } from "../../engine/state/events.ts";
import { phaseOf } from "./progress.ts";
import { eventsOf, type History } from "./task-history.ts";

/** JSON documents, by their path in a task's evidence folder. */
export type Dossier = Record<string, unknown>;

const REVIEWS = [
  "review.ended",
  "task.accepted",
  "task.verified",
  "task.submitted",
  "task.decided",
  "task.failed",
];

/** What a run's events show of one task, whichever way it came in. */
export function compileEvidence(history: History): Dossier {
  const stamped = history.map(({ at, event }) => ({ at: formatIso(at), ...event }));
  const steps = history.flatMap(({ at, seq, event }) => {
    const phase = phaseOf(event);
    return phase === undefined ? [] : { seq, at: formatIso(at), phase, event: event.type };
  });
  return {
    ...compileVersions(history),
    ...numbered(
      "checkpoints",
      stamped.filter(({ type }) => type === "attempt.checkpoint" || type === "attempt.ended"),
    ),
    ...numbered(
      "reviews",
      stamped.filter(({ type }) => REVIEWS.includes(type)),
    ),
    "verification.json": eventsOf(history, "check.ran").map(({ purpose, evidence }) => ({
      purpose,
      ...evidence,
    })),
    "gates.json": stamped.filter(({ type }) => type.startsWith("gate.")),
    "progress.json": steps,
  };
}

export function numbered(folder: string, documents: unknown[]): Dossier {
  const nameOf = (index: number): string => `${folder}/${String(index + 1).padStart(4, "0")}.json`;
  return Object.fromEntries(documents.map((document, index) => [nameOf(index), document]));
}

/** The contract and its two plans: the latest at the top, and each version in a folder of its own. */
function compileVersions(history: History): Dossier {
  const dossier: Dossier = {};
  const attempts = eventsOf(history, "attempt.started").map(({ attempt }) => attempt);
  let repositoryChecks: string[] = [];
  for (const { event } of history) {
    if (event.type === "run.start") repositoryChecks = event.facts.checks;
    if (event.type !== "task.defined") continue;
    const { task, contractVersion: version, spec } = event;
    const documents = compilePlans({ task, version, contract: spec.contract }, repositoryChecks, {
      needs: spec.needs,
      startsFrom: spec.startsFrom,
      attempts: attempts.filter(({ contractVersion }) => contractVersion === version),
    });
    for (const [name, document] of Object.entries(documents)) {
      dossier[name] = document;
      dossier[`versions/${version}/${name}`] = document;
    }
  }
  return dossier;
}

type Course = Pick<EventOf<"task.defined">["spec"], "needs" | "startsFrom"> & {
  attempts: EventOf<"attempt.started">["attempt"][];
};

export function compilePlans(
  { task, version, contract }: { task: string; version: number; contract: Contract },
  repositoryChecks: string[],
  course: Course,
): Dossier {
  const { goal, files, checks, criteria, needsApproval = false } = contract;
  return {
    "task_contract.json": { task, version, ...contract },
    "acceptance_plan.json": {
      task,
      version,
      checks: checks.map(describeCheck),
      repositoryChecks,
      criteria,
      needsApproval,
    },
    "dev_plan.json": { task, version, goal, files, ...course },
  };
}
