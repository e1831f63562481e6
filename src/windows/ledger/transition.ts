import { count } from "../../core/text.ts";
import { formatIso } from "../../core/time.ts";
import { assessAdmission, checkPostLive, objectToUnproved, takeCensus } from "./census.ts";
import type { Assessment, Evaluation } from "./evaluate.ts";
import { deadlineOf, isForOperator, isStanding } from "./instances.ts";
import { closesAt, expiresAt, periodOf } from "./period.ts";
import { hasTriesLeft } from "./plan-work.ts";
import { isAtStartGate, isTroubled, type Objection, type WindowState } from "./window.ts";

/** The ways forward from each state, the best first. A failure, a rollback and its end are not among them. */
export const NEXT_STATES: Record<WindowState, WindowState[]> = {
  idle: ["pre_start_gate"],
  pre_start_gate: ["active_start", "start_blocked"],
  start_blocked: ["pre_start_gate"],
  active_start: ["active_mid_due"],
  active_mid_due: ["active_mid_satisfied", "active_mid_blocked", "close_due"],
  active_mid_blocked: ["active_mid_due", "close_due"],
  active_mid_satisfied: ["close_due"],
  close_due: ["delivered_pending_post_live", "close_blocked"],
  close_blocked: ["close_due"],
  delivered_pending_post_live: ["closed_clean", "closed_with_operator_waiver", "close_blocked"],
  closed_clean: [],
  closed_with_operator_waiver: [],
  closed_failed: [],
  rolled_back: [],
};

type PhaseGate = "start" | "mid" | "close";

export const GATE_OF_BLOCK: Partial<Record<WindowState, PhaseGate>> = {
  start_blocked: "start",
  active_mid_blocked: "mid",
  close_blocked: "close",
};

/** Why the window may not move to a state. Only `isEnforced` makes a failed admission stop a start. */
export function objectToTransition(
  evaluation: Evaluation,
  to: WindowState,
  isEnforced: boolean,
): Objection[] {
  const { window, facts } = evaluation;
  const { state } = window;
  if (to === "closed_failed" && findFailure(evaluation) !== undefined) return [];
  if (!NEXT_STATES[state].includes(to))
    return [{ code: "order", message: `A window cannot go from ${state} to ${to}.` }];
  if (isAtStartGate(state) && facts.now > expiresAt(window))
    return [{ code: "order", message: "It has expired." }];

  const entered = GATE_OF_BLOCK[to];
  if (entered !== undefined) {
    const isBlocked = listBlocks(evaluation, entered, isEnforced).length > 0;
    return isBlocked ? [] : [{ code: "order", message: "Nothing blocks it." }];
  }
  const left = GATE_OF_BLOCK[state];
  const isReturn = left !== undefined && to === NEXT_STATES[state][0];
  return isReturn ? listBlocks(evaluation, left, isEnforced) : objectToStep(evaluation, to, isEnforced);
}

function objectToStep(evaluation: Evaluation, to: WindowState, isEnforced: boolean): Objection[] {
  const { window, facts, instances } = evaluation;
  const { startedAt, endsAt } = periodOf(window, facts.now);
  const notBefore = (time: number): Objection[] =>
    facts.now >= time ? [] : [{ code: "early", message: `It is not due until ${formatIso(time)}.` }];
  switch (to) {
    case "active_start":
      return objectToStart(evaluation, isEnforced);
    case "active_mid_due":
      return notBefore(Math.min((startedAt + endsAt) / 2, closesAt(window, facts.now)));
    case "active_mid_satisfied":
      return objectToUnproved(instances.filter(({ phase }) => phase === "mid"));
    case "close_due":
      return notBefore(closesAt(window, facts.now));
    case "delivered_pending_post_live":
      return takeCensus(evaluation, { isDelivery: true }).objections;
    case "closed_clean":
    case "closed_with_operator_waiver": {
      const { outcome, objections } = takeCensus(evaluation);
      if (outcome === to) return checkPostLive(evaluation);
      return outcome ? [{ code: "census", message: `The census allows only ${outcome}.` }] : objections;
    }
    default:
      return [];
  }
}

function objectToStart(evaluation: Evaluation, isEnforced: boolean): Objection[] {
  const { digest, objections } = assessAdmission(evaluation);
  if (evaluation.window.admission?.digest !== digest)
    return [{ code: "admission", message: "Its admission no longer matches the ledger." }];
  if (isEnforced) return objections;
  // A dry run still waits for what has not been tried to its end, and never goes over the operator's head.
  const isAwaited = (instance: Assessment): boolean =>
    instance.status === "pending" ||
    (instance.status === "failed" && hasTriesLeft(instance)) ||
    evaluation.facts.driver === undefined ||
    isForOperator(instance.duty);
  return objectToUnproved(
    evaluation.instances.filter((each) => each.phase === "pre-start" && isAwaited(each)),
  );
}

/** What has gone wrong at a gate, as against what is merely not done yet. */
export function listBlocks(evaluation: Evaluation, gate: PhaseGate, isEnforced: boolean): Objection[] {
  const { instances } = evaluation;
  const pending = new Set(instances.filter(({ status }) => status === "pending").map(({ id }) => id));
  const isBlock = ({ code, instance = "" }: Objection): boolean =>
    code !== "unproved" || !pending.has(instance);
  if (gate === "start") return objectToStart(evaluation, isEnforced).filter(isBlock);
  if (gate === "mid")
    return objectToUnproved(instances.filter(({ phase }) => phase === "mid")).filter(isBlock);
  return [...takeCensus(evaluation).objections.filter(isBlock), ...checkPostLive(evaluation)];
}

/** Why the window has failed, if it has: it has expired, or its period is over and a core duty is past saving. */
export function findFailure(evaluation: Evaluation): string | undefined {
  const { window, facts, instances } = evaluation;
  if (NEXT_STATES[window.state].length === 0 || window.state === "idle") return undefined;
  if (facts.now > expiresAt(window))
    return window.startedAt === undefined ? "It never started." : "It expired.";
  const isRefused = ({ duty, status }: Assessment): boolean => isForOperator(duty) && status === "failed";
  if (window.state === "start_blocked" && instances.some((each) => each.duty.core && isRefused(each)))
    return "The operator refused its start.";
  if (window.state !== "close_blocked") return undefined;
  const lost = instances.filter((instance) => isLost(instance, evaluation));
  // What Pawl can still do is done first, so that the record is whole.
  const isBusy = instances.some(
    ({ id, status, duty, phase }) =>
      status === "pending" && !isForOperator(duty) && phase !== "post-live" && !facts.asked.includes(id),
  );
  return lost.length === 0 || isBusy
    ? undefined
    : `${count(lost.length, "core duty instance")} cannot be proved.`;
}

/** Whether no proof and no waiver could discharge it any more. */
export function isLost(instance: Assessment, { facts, window }: Evaluation): boolean {
  const { duty, status } = instance;
  if (!duty.core || !isTroubled(status) || status === "unknown") return false;
  if (facts.now > deadlineOf(instance)) return true;
  // Its tree, or the operator's word, will not change.
  const isFinal = isStanding(duty) || isForOperator(duty) || duty.timing.kind === "after";
  const isOver = isFinal || facts.now >= closesAt(window, facts.now);
  return status === "failed" && isOver && !hasTriesLeft(instance);
}
