import type { Duty } from "../charter/duty.ts";
import { expandDuty, type Instance } from "../charter/expand-duty.ts";
import { expiresAt, patienceOf, periodOf } from "./period.ts";
import { scopeOf, type WindowRecord } from "./window.ts";

/** Worked out from the charter each time and never stored, so none can be dropped from a window. */
export function listInstances(window: WindowRecord, now: number): Instance[] {
  const period = periodOf(window, now);
  return window.charter.duties.flatMap((duty) => {
    // Work that a duty gave the agent does not give it more, which would never end.
    const occurrences = window.occurrences.filter(
      ({ source }) => !isForAgent(duty) || !isDutyRun(window, source),
    );
    const all = expandDuty(duty, period, occurrences).map((each) => fitToGates(window, each));
    return fitToShortening(window, fitToRenewal(window, all));
  });
}

export function deadlineOf({ dueAt, graceMs }: Instance): number {
  return dueAt + graceMs;
}

export function isForOperator({ binding }: Duty): boolean {
  return binding.kind === "approval" || binding.kind === "attestation";
}

export function isForAgent({ binding, actor }: Duty): boolean {
  if (binding.kind === "command") return actor === "agent";
  return actor !== "operator" && ["file", "commit", "recital"].includes(binding.kind);
}

/** It must hold throughout: one breach fails it, and only the window's end proves it. */
export function isStanding({ timing, binding }: Duty): boolean {
  return timing.kind === "always" && binding.kind !== "plan";
}

/** The source of the run in which the agent works on an instance. */
export function sourceOfDutyRun(window: string, instance: string): string {
  return `${scopeOf(window)}:${instance}`;
}

function isDutyRun({ id }: WindowRecord, source: string): boolean {
  return source.startsWith(sourceOfDutyRun(id, ""));
}

function fitToGates(window: WindowRecord, instance: Instance): Instance {
  const { phase, duty } = instance;
  if (phase === "pre-start") {
    const dueAt = window.startedAt ?? expiresAt(window);
    return { ...instance, eligibleAt: window.createdAt, dueAt, graceMs: 0 };
  }
  // "Before close" orders two steps and names no hour, and what follows the close waits for it.
  const isAskedAtClose = isForOperator(duty) && (phase === "close" || isStanding(duty));
  // A guard's proof is a search of history, which finds the same whenever it is made.
  const waitsForClose = isAskedAtClose || phase === "post-live" || duty.binding.kind === "guard";
  return waitsForClose ? { ...instance, graceMs: patienceOf(window) } : instance;
}

/** A duty that came with a recompile owes nothing for the time before it. */
function fitToRenewal({ renewedAt, startedAt }: WindowRecord, instances: Instance[]): Instance[] {
  return instances.flatMap((instance) => {
    const since = renewedAt[instance.dutyId];
    if (since === undefined || startedAt === undefined || since < startedAt) return instance;
    const isPast = recurs(instance) ? instance.dueAt < since : instance.phase === "pre-start";
    if (isPast) return [];
    return {
      ...instance,
      eligibleAt: Math.max(instance.eligibleAt, since),
      dueAt: Math.max(instance.dueAt, since),
    };
  });
}

/** Intervals that never began are dropped. All else falls due at once and keeps its deadline, so nothing is made late. */
function fitToShortening({ shortenedAt }: WindowRecord, instances: Instance[]): Instance[] {
  if (shortenedAt === undefined) return instances;
  return instances.flatMap((instance) => {
    const { eligibleAt, dueAt, duty } = instance;
    if (dueAt <= shortenedAt) return instance;
    if (recurs(instance) && eligibleAt > shortenedAt) return [];
    const from = duty.timing.kind === "after" ? eligibleAt : Math.min(eligibleAt, shortenedAt);
    const due = Math.max(from, shortenedAt);
    return { ...instance, eligibleAt: from, dueAt: due, graceMs: deadlineOf(instance) - due };
  });
}

export function recurs({ duty }: Instance): boolean {
  return duty.timing.kind === "every" || duty.timing.kind === "daily";
}

/** When Pawl sets about an instance. */
export function performAt({ duty, eligibleAt, dueAt, graceMs, phase }: Instance): number {
  const { timing, binding } = duty;
  if (phase === "pre-start" || binding.kind === "plan" || timing.kind === "after") return eligibleAt;
  if (isStanding(duty) || timing.kind === "at") return dueAt;
  if (timing.kind === "daily") return isForAgent(duty) ? Math.max(eligibleAt, dueAt - graceMs) : dueAt;
  if (timing.kind === "within") return eligibleAt;
  // A report tells of its whole interval.
  if (binding.kind === "report") return dueAt;
  // The plan's own landings get half of the interval to do it for nothing.
  const isLandingEnough = timing.kind === "every" && (binding.kind === "file" || binding.kind === "commit");
  return isLandingEnough ? Math.round((eligibleAt + dueAt) / 2) : eligibleAt;
}
