import { count } from "../../core/text.ts";
import { assessAdmission, takeCensus } from "./census.ts";
import { type Evaluation, evaluate } from "./evaluate.ts";
import type { WindowEvent } from "./events.ts";
import type { Facts } from "./facts.ts";
import { listInstances } from "./instances.ts";
import { closesAt, periodOf } from "./period.ts";
import { applyEvents } from "./reduce-window.ts";
import { findFailure, GATE_OF_BLOCK, listBlocks, NEXT_STATES, objectToTransition } from "./transition.ts";
import {
  isAtStartGate,
  isClosed,
  isDischarged,
  isLive,
  type Objection,
  type Window,
  type WindowState,
} from "./window.ts";

export interface Step {
  events: WindowEvent[];
  /** Of the window after the events. */
  evaluation: Evaluation;
}

/** Moves a window as far as the facts allow. */
export function advance(start: Evaluation, isEnforced: boolean): Step {
  let step = takeStock(start);
  const visited = new Set([start.window.state]);
  while (isLive(step.evaluation.window.state)) {
    const { evaluation } = step;
    const to = [...NEXT_STATES[evaluation.window.state], "closed_failed" as const].find(
      (each) => !visited.has(each) && objectToTransition(evaluation, each, isEnforced).length === 0,
    );
    if (to === undefined) break;
    visited.add(to);
    const next = move(evaluation, to, isEnforced);
    step = { events: [...step.events, ...next.events], evaluation: next.evaluation };
  }
  return step;
}

/** One requested transition. The events of a refused one record only what was found. */
export function transition(
  window: Window,
  facts: Facts,
  to: WindowState,
  isEnforced: boolean,
): Step & { objections: Objection[] } {
  const stock = takeStock(evaluate(window, facts));
  const objections = objectToTransition(stock.evaluation, to, isEnforced);
  if (objections.length > 0) return { ...stock, objections };
  const { events, evaluation } = move(stock.evaluation, to, isEnforced);
  return { events: [...stock.events, ...events], evaluation, objections };
}

function move(evaluation: Evaluation, to: WindowState, isEnforced: boolean): Step {
  const { window, facts } = evaluation;
  const moved: WindowEvent = { type: "window.moved", to, summary: summarise(evaluation, to, isEnforced) };
  const after = takeStock(evaluate(applyEvents(window, [moved], facts.now), facts));
  return { events: [moved, ...after.events], evaluation: after.evaluation };
}

/** Records the statuses, staleness and admission that differ from the stored ones. */
function takeStock(evaluation: Evaluation): Step {
  const { window, facts, instances } = evaluation;
  if (!isLive(window.state)) return { events: [], evaluation };
  const events: WindowEvent[] = [];
  // Until the window starts, the other instances' ids hold times that still move.
  const changes = instances
    .filter(({ phase }) => window.startedAt !== undefined || phase === "pre-start")
    .filter(
      ({ status, reason, record, proofs }) =>
        status !== record.status || (proofs.length > 0 && reason !== record.reason),
    )
    .map(({ id, status, reason }) => ({ id, status, reason }));
  if (changes.length > 0) events.push({ type: "duty.assessed", changes });
  if (String(facts.stale) !== String(window.stale))
    events.push({ type: "window.staled", paths: facts.stale });

  // A dry run starts without it, and may still earn it.
  if (isAtStartGate(window.state) || window.admission?.objections.length !== 0) {
    const admission = assessAdmission(evaluation);
    if (admission.digest !== window.admission?.digest) events.push({ type: "window.admitted", admission });
  }
  if (events.length === 0) return { events, evaluation };
  return { events, evaluation: evaluate(applyEvents(window, events, facts.now), facts) };
}

function summarise(evaluation: Evaluation, to: WindowState, isEnforced: boolean): string {
  if (isClosed(to))
    return summariseEnd(evaluation, to === "closed_failed" ? findFailure(evaluation) : undefined);
  const gate = GATE_OF_BLOCK[to];
  if (gate !== undefined) return listBlocks(evaluation, gate, isEnforced)[0]?.message ?? "";
  return SUMMARIES[to] ?? "Under way.";
}

const SUMMARIES: Partial<Record<WindowState, string>> = {
  pre_start_gate: "It starts once the duties that come first are proved.",
  close_due: "Its period is over. It closes once every duty is proved.",
  delivered_pending_post_live: "Delivered. The duties that follow the close remain.",
};

/** The one plain line that a window ends with. `failure` is why it failed, if it did. */
export function summariseEnd(evaluation: Evaluation, failure?: string): string {
  const { window, facts, instances } = evaluation;
  const proved = instances.filter(({ status }) => status === "satisfied").length;
  const waived = instances.filter(({ status }) => isDischarged(status)).length - proved;
  const dropped = listInstances({ ...window, shortenedAt: undefined }, facts.now).length - instances.length;
  const isEarly = closesAt(window, facts.now) < periodOf(window, facts.now).endsAt;
  const { objections } = takeCensus(evaluation);
  const troubled = new Set(instances.filter(({ status }) => status !== "pending").map(({ id }) => id));
  const cause = objections.find(({ instance = "" }) => troubled.has(instance)) ?? objections[0];
  return [
    failure,
    `${proved} of ${count(instances.length, "duty instance")} proved${waived > 0 ? `, ${waived} waived` : ""}.`,
    isEarly && `It ended early${dropped > 0 ? `, before ${count(dropped, "later interval")} began` : ""}.`,
    failure && cause?.message,
  ]
    .filter(Boolean)
    .join(" ");
}
