import type { AuthoritySettings } from "../authority-settings.ts";

export interface IntervalReceipt {
  /** From 1. */
  number: number;
  dueAt: number;
  /** `excused`: the run waited, or an agent was within its time. `unobserved`: nothing ticked, as when the machine slept. */
  outcome: "received" | "excused" | "unobserved" | "missed";
  /** The sequence of its work receipt. */
  receipt?: number;
}

export interface Report {
  /** Of the run and the due time. */
  id: string;
  dueAt: number;
  body: string;
  signature: string;
  publicKey: string;
  /** The reports that fell due before this one while nothing ticked. */
  skipped: number;
  /** Its notices in the outbox. */
  deliveries: string[];
}

export interface CadenceRecord {
  window: string;
  /** A failed cadence goes on recording and reporting until it is `isOver`. */
  state: "running" | "failed" | "closed";
  isOver: boolean;
  /** When the run first became active. */
  startedAt: number;
  limits: AuthoritySettings["cadence"];
  /** How many intervals have their outcome. */
  settled: number;
  /** The latest work receipt's time that an interval has used, so that a late one serves no second interval. */
  usedUntil: number;
  /** The checkpoint prompts for the interval under way. */
  prompts: number;
  reportedUntil: number;
}

export type CadenceEvent =
  | ({ type: "cadence.started" } & Pick<CadenceRecord, "startedAt" | "limits">)
  | { type: "cadence.prompted"; interval: number; attempt: number }
  | { type: "cadence.settled"; interval: IntervalReceipt; usedUntil: number }
  | { type: "cadence.reported"; report: Report }
  | { type: "cadence.ended"; isFailed: boolean };

export const CADENCE_PREFIX = "cadence:";

export function reduceCadence(
  window: string,
  record: CadenceRecord | undefined,
  event: CadenceEvent,
): CadenceRecord {
  if (event.type === "cadence.started") {
    const { startedAt, limits } = event;
    const counters = { settled: 0, prompts: 0, usedUntil: startedAt - 1, reportedUntil: startedAt };
    return { window, state: "running", isOver: false, startedAt, limits, ...counters };
  }
  if (record === undefined) throw new Error(`${event.type} came before the cadence started.`);

  switch (event.type) {
    case "cadence.prompted":
      return { ...record, prompts: event.attempt };
    case "cadence.settled": {
      const { interval, usedUntil } = event;
      const state = interval.outcome === "missed" ? "failed" : record.state;
      return { ...record, state, settled: interval.number, usedUntil, prompts: 0 };
    }
    case "cadence.reported":
      return { ...record, reportedUntil: event.report.dueAt };
    case "cadence.ended":
      return {
        ...record,
        isOver: true,
        state: event.isFailed || record.state === "failed" ? "failed" : "closed",
      };
  }
}
