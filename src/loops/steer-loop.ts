import { digestOf } from "../core/digest.ts";
import type { Journal } from "../journal/journal.ts";
import type { Schedule } from "../schedules/schedule.ts";
import { type Loop, type LoopSpec, type Matter, streamOf } from "./loop.ts";
import { missOverdue, restartSchedule } from "./plan-slots.ts";
import type { LoopEvent } from "./store/loop-events.ts";
import { readLoop } from "./store/loop-queries.ts";
import { type Update, updateLoop } from "./store/update-loop.ts";

function specOf({ body, flags, probe, schedule, overlap, catchUp, ping, notify }: LoopSpec): LoopSpec {
  return { body, flags, probe, schedule, overlap, catchUp, ping, notify };
}

/** Names what a loop runs. A manual tick, or an approval, holds only for that. */
export function workDigestOf({ body, flags, probe }: LoopSpec): string {
  return digestOf([body, flags, probe]);
}

/** Registering the same loop again changes nothing. */
export function register(journal: Journal, name: string, spec: LoopSpec, now: number): Loop {
  journal.transaction(() => {
    if (readLoop(journal, name) !== undefined) return;
    journal.append<LoopEvent>(streamOf(name), [{ type: "loop.registered", spec, isProven: false }], now);
  });
  return updateLoop(journal, name, now, (loop) => respecify(loop, spec, now));
}

export function changeCadence(journal: Journal, name: string, schedule: Schedule, now: number): Loop {
  return updateLoop(journal, name, now, (loop) => respecify(loop, { ...specOf(loop), schedule }, now));
}

function respecify(loop: Loop, spec: LoopSpec, now: number): Update[] {
  if (!loop.isRetired && digestOf([specOf(loop)]) === digestOf([specOf(spec)])) return [];
  const isSameWork = !loop.isRetired && workDigestOf(loop) === workDigestOf(spec);
  const isProven = loop.isProven && isSameWork;
  const voided = isSameWork ? [] : loop.matters.filter(({ kind }) => kind === "approval");
  return [
    ...missOverdue(loop, now),
    { type: "loop.registered", spec, isProven },
    restartSchedule({ ...loop, ...spec, isProven }, now),
    ...voided.flatMap(settle),
  ];
}

export function pause(loop: Loop, now: number): Update[] {
  return loop.isPaused ? [] : stop(loop, "loop.paused", now);
}

/** The time that it was paused has no slots, so nothing is made up for. */
export function resume(loop: Loop, now: number): Update[] {
  return loop.isPaused ? [{ type: "loop.resumed" }, restartSchedule({ ...loop, isPaused: false }, now)] : [];
}

export function retire(loop: Loop, now: number): Update[] {
  return loop.isRetired ? [] : [...stop(loop, "loop.retired", now), ...loop.matters.flatMap(settle)];
}

function stop(loop: Loop, type: "loop.paused" | "loop.retired", now: number): Update[] {
  return [...missOverdue(loop, now), { type }, { type: "loop.scheduled" }];
}

export function settle({ id, ref }: Matter): Update[] {
  const closing: Update[] = ref?.kind === "gate" ? [{ type: "gate.closed", id: ref.id }] : [];
  return [...closing, { type: "loop.settled", id }];
}
