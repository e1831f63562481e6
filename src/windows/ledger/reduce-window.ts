import { splitByInstance, type WindowEvent } from "./events.ts";
import {
  type InstanceRecord,
  isClosed,
  NO_RECORD,
  type Window,
  type WindowFacts,
  type WindowRecord,
} from "./window.ts";

export function newWindow(facts: WindowFacts, at: number): Window {
  return {
    ...facts,
    state: "idle",
    summary: "Compiled, and not opened yet.",
    createdAt: at,
    movedAt: at,
    earlierCharters: [],
    renewedAt: {},
    stale: [],
    moves: [],
    occurrences: [],
    requests: [],
    answeredAt: {},
    records: {},
  };
}

/** A window in memory and the journal's tables use the same two reducers. */
export function applyEvents(window: Window, events: WindowEvent[], at: number): Window {
  const records = { ...window.records };
  let record: WindowRecord = window;
  for (const event of events) {
    record = reduceWindow(record, event, at);
    for (const [id, part] of splitByInstance(event))
      records[id] = reduceInstance(records[id] ?? NO_RECORD, part, at);
  }
  return { ...record, records };
}

export function reduceWindow(window: WindowRecord, event: WindowEvent, at: number): WindowRecord {
  switch (event.type) {
    case "window.recompiled":
      return {
        ...window,
        charter: event.charter,
        earlierCharters: [...window.earlierCharters, window.charter.digest],
        renewedAt: { ...window.renewedAt, ...Object.fromEntries(event.renewed.map((id) => [id, at])) },
        stale: [],
      };
    case "window.renewed":
      return { ...window, renewedAt: { ...window.renewedAt, [event.duty]: at } };
    case "window.staled":
      return { ...window, stale: event.paths };
    case "window.admitted":
      return { ...window, admission: event.admission };
    case "window.moved":
      return {
        ...window,
        state: event.to,
        summary: event.summary,
        movedAt: at,
        // A window that is enabled again keeps its period, so that what it missed stays missed.
        startedAt: window.startedAt ?? (event.to === "active_start" ? at : undefined),
        endedAt: isClosed(event.to) ? at : undefined,
      };
    case "window.shortened":
      return { ...window, shortenedAt: at };
    case "window.observed":
      return {
        ...window,
        moves: [...window.moves, ...event.moves],
        occurrences: [...window.occurrences, ...event.occurrences],
      };
    case "window.requested":
      return { ...window, requests: [...window.requests, event.request] };
    case "window.resolved": {
      const { id, refusal } = event;
      const state = refusal === undefined ? "used" : "refused";
      return {
        ...window,
        requests: window.requests.map((each) =>
          each.payload.id === id ? { ...each, state, refusal } : each,
        ),
      };
    }
    case "window.repaired":
      return { ...window, repair: event.repair };
    case "gate.answered":
      return { ...window, answeredAt: { ...window.answeredAt, [event.id]: at } };
    default:
      return window;
  }
}

/** `event` is the part that `splitByInstance` gives the instance. */
export function reduceInstance(record: InstanceRecord, event: WindowEvent, at: number): InstanceRecord {
  switch (event.type) {
    case "duty.tried": {
      const { tip, deliveries, gate } = event;
      return { ...record, tries: record.tries + 1, lastTry: { at, tip, deliveries, gate } };
    }
    case "duty.left":
      return { ...record, lastTry: { at, ...record.lastTry, endedAt: at, fault: event.fault } };
    case "duty.proved":
      return { ...record, proofs: [...record.proofs, event.proof] };
    case "duty.assessed": {
      const [change] = event.changes;
      if (change === undefined) return record;
      const { status, reason } = change;
      const kept = status === "pending" ? record.block : undefined;
      return { ...record, status, reason, block: status === "blocked" ? reason : kept };
    }
    default:
      return record;
  }
}
