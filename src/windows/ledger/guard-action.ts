import type { GuardDecision, GuardedAction, InstanceFacts } from "../enforcement/enforcement.ts";
import { objectToUnproved } from "./census.ts";
import type { Assessment, Evaluation } from "./evaluate.ts";
import { isStanding } from "./instances.ts";
import { isTroubled, type Objection } from "./window.ts";

/** The unresolved duties that stand against an action. */
export function objectToAction({ instances }: Evaluation, action: GuardedAction): Objection[] {
  return objectToUnproved(instances.filter((instance) => standsAgainst(instance, action)));
}

function standsAgainst({ duty, status, phase }: Assessment, action: GuardedAction): boolean {
  switch (action) {
    case "start":
      return phase === "pre-start" || status === "open-unexecuted";
    case "new-scope":
      return duty.failureAction === "block-new-scope" && isTroubled(status);
    case "send":
      return duty.failureAction === "block-send" && isTroubled(status);
    case "completion":
      return phase !== "post-live";
    case "close":
      return true;
  }
}

/** What the shadow audit is told: the decision, and the raw facts from which it is made a second time. */
export function decideOnAction(evaluation: Evaluation, action: GuardedAction): GuardDecision {
  return {
    window: evaluation.window.id,
    action,
    wouldBlock: objectToAction(evaluation, action).length > 0,
    instances: evaluation.instances.map(toInstanceFacts),
  };
}

function toInstanceFacts(instance: Assessment): InstanceFacts {
  const { id, phase, duty, eligibleAt, dueAt, graceMs, waiver, gap, record } = instance;
  const { core, failureAction, requiredEvidence } = duty;
  const proofs = instance.proofs.map(({ requery, at, passed }) => ({
    class: requery.holds ? requery.class : undefined,
    at,
    passed,
  }));
  return {
    id,
    phase,
    core,
    failureAction,
    requiredEvidence,
    eligibleAt,
    dueAt,
    graceMs,
    proofs,
    waiver,
    isStanding: isStanding(duty),
    hasExecutor: gap === undefined,
    hasFault: record.lastTry?.fault !== undefined,
  };
}
