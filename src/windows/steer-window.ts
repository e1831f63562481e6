import { InputError } from "../core/errors.ts";
import type { Authority } from "./authority.ts";
import { commitStep } from "./commit-step.ts";
import { readMode } from "./enforcement/enforce.ts";
import { summariseEnd, transition } from "./ledger/advance.ts";
import { evaluate } from "./ledger/evaluate.ts";
import type { WindowEvent } from "./ledger/events.ts";
import { closesAt } from "./ledger/period.ts";
import { applyEvents } from "./ledger/reduce-window.ts";
import {
  isClosed,
  isLive,
  type Objection,
  type Window,
  type WindowRecord,
  type WindowState,
} from "./ledger/window.ts";
import { observeWindow } from "./observe/observe-window.ts";
import { loadWindow, type WindowSite, writeWindow } from "./site.ts";
import { collectProofs } from "./tick-window.ts";

// The caller of each function here that writes holds the window's lock.

const MOST_PROBLEMS = 20;

export function refuseIfOff(home: Omit<Authority, "settings">): void {
  if (readMode(home, home.now()) !== "off") return;
  const fix = "Run `pawl window enforcement` to see why, and how to turn it on.";
  throw new InputError({ message: "Windows are switched off.", fix }, "disabled");
}

export function refuseUnlessLive({ id, state }: WindowRecord): void {
  if (!isLive(state)) throw refuseInState(id, state);
}

function refuseInState(id: string, state: WindowState): InputError {
  return new InputError(
    { message: `Window ${id} is ${state}.`, fix: "Run `pawl window status` for what to do." },
    "refused",
  );
}

export function refuseWith(objections: Objection[], fix: string): InputError {
  return new InputError(
    objections.slice(0, MOST_PROBLEMS).map(({ message }) => ({ message, fix })),
    "refused",
  );
}

/** One transition that somebody asks for. It is held to the same gates as a tick's. */
export async function moveWindow(site: WindowSite, to: WindowState, admissionDigest?: string): Promise<void> {
  const now = site.now();
  const { window, facts } = (await collectProofs(site, now)).evaluation;
  const step = transition(window, facts, to, readMode(site, now) === "enforced");
  if (admissionDigest !== undefined && admissionDigest !== step.evaluation.window.admission?.digest) {
    const message = "That admission no longer matches the sources, statuses, executors and proofs.";
    throw new InputError({ message, fix: "Read the window's admission again." }, "refused");
  }
  commitStep(site, window, step);
  if (step.objections.length > 0)
    throw refuseWith(step.objections, "Run `pawl window status` for what to do.");
}

/** Ends the period now. Every duty must still be proved; only the intervals that never began are dropped. */
export function shortenWindow(site: WindowSite, reason: string): void {
  const window = loadWindow(site);
  if (!window.state.startsWith("active_")) return;
  if (site.now() < closesAt(window, site.now())) writeWindow(site, [{ type: "window.shortened", reason }]);
}

/** A plan that has failed is owed afresh, while the period lasts. No driver does this unasked: it would pay again. */
export function renewFailedPlan(site: WindowSite, window: Window): void {
  if (!window.state.startsWith("active_") || site.now() >= closesAt(window, site.now())) return;
  const plan = window.charter.duties.find(({ binding }) => binding.kind === "plan");
  if (plan !== undefined && window.records[plan.id]?.status === "failed")
    writeWindow(site, [{ type: "window.renewed", duty: plan.id }]);
}

/** Ends a window as the failure that it is. */
export async function abandonWindow(site: WindowSite, reason: string): Promise<void> {
  const evaluation = await observeWindow(site);
  const { window, facts } = evaluation;
  if (isClosed(window.state)) throw refuseInState(window.id, window.state);
  const summary = summariseEnd(evaluation, `The operator abandoned it (${reason}).`);
  const events: WindowEvent[] = [{ type: "window.moved", to: "closed_failed", summary }];
  commitStep(site, window, { events, evaluation: evaluate(applyEvents(window, events, facts.now), facts) });
}
