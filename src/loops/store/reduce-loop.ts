import type { Loop } from "../loop.ts";
import type { Outcome } from "../outcome.ts";
import type { LoopEvent } from "./loop-events.ts";

type EventOf<Type> = Extract<LoopEvent, { type: Type }>;

const RECENT_OUTCOMES = 5;
const PRODUCTIVE: Outcome[] = ["candidate-proposed", "change-proved", "approval-requested"];

/** A loop that is registered again keeps its history. */
export function registerLoop(
  earlier: Loop | undefined,
  name: string,
  { spec, isProven }: EventOf<"loop.registered">,
  at: number,
): Loop {
  const blank = { name, ticks: 0, recent: [], strikes: 0, missed: 0, matters: [] };
  const life = earlier?.isRetired === false ? earlier : { registeredAt: at, isPaused: false };
  const { probe, ping, notify } = spec;
  const open = earlier?.open && { ...earlier.open, isOutdated: !isProven };
  return { ...blank, ...earlier, ...life, ...spec, probe, ping, notify, open, isProven, isRetired: false };
}

export function reduceLoop(
  loop: Loop,
  event: Exclude<LoopEvent, EventOf<"loop.registered">>,
  at: number,
): Loop {
  switch (event.type) {
    case "loop.proven":
      return { ...loop, isProven: true };
    case "loop.paused":
      return { ...loop, isPaused: true, awaitedGate: undefined };
    case "loop.resumed":
      return { ...loop, isPaused: false, strikes: 0, resumedAt: at };
    case "loop.retired":
      return { ...loop, isRetired: true, lapse: undefined };
    case "loop.scheduled":
      return { ...loop, dueAt: event.dueAt, clockFloor: event.clockFloor, intervalMs: event.intervalMs };
    case "loop.missed":
      return {
        ...loop,
        missed: loop.missed + event.miss.count,
        lapse: { ...event.miss, afterTick: loop.ticks },
      };
    case "loop.bounded":
      return { ...loop, boundary: event.boundary, soundDigest: event.soundDigest };
    case "loop.started":
      return startTick(loop, event, at);
    case "loop.ended":
      return endTick(loop, event, at);
    case "loop.proposing":
      return loop;
    case "loop.raised":
      return { ...loop, matters: [...loop.matters.filter(({ id }) => id !== event.matter.id), event.matter] };
    case "loop.settled":
      return settleMatter(loop, event.id);
  }
}

function startTick(loop: Loop, { type: _type, ...open }: EventOf<"loop.started">, at: number): Loop {
  const lapse = loop.lapse?.afterTick === loop.ticks ? loop.lapse : undefined;
  return { ...loop, ticks: open.tick, open: { ...open, startedAt: at }, lapse, awaitedGate: undefined };
}

function endTick(loop: Loop, { type: _type, isStrike, ...ending }: EventOf<"loop.ended">, at: number): Loop {
  if (loop.open === undefined) throw new Error(`The loop ${loop.name} has no tick to end.`);
  const { tick, slot, startedAt, answeredGate } = loop.open;
  const gate = ending.refs.find(({ kind }) => kind === "gate")?.id;
  return {
    ...loop,
    open: undefined,
    // An answer that moved nothing must not call for tick after tick.
    awaitedGate: gate === answeredGate ? undefined : gate,
    last: { tick, slot, startedAt, endedAt: at, ...ending },
    recent: [ending.outcome, ...loop.recent].slice(0, RECENT_OUTCOMES),
    strikes: ending.outcome === "recovery-required" ? loop.strikes + Number(isStrike) : 0,
    producedAt: PRODUCTIVE.includes(ending.outcome) ? at : loop.producedAt,
  };
}

/** Closing an escalation gives the body its tries back. */
function settleMatter(loop: Loop, id: string): Loop {
  const isEscalation = loop.matters.some((matter) => matter.id === id && matter.kind === "escalation");
  const matters = loop.matters.filter((matter) => matter.id !== id);
  return { ...loop, matters, strikes: isEscalation ? 0 : loop.strikes };
}
