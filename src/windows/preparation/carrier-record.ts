import type { AdmissionIssue, CharterPackage } from "../admission/admission-record.ts";

/** The last three are final. */
export const CARRIER_STATES = ["preparing", "recovering", "promoted", "terminalized", "expired"] as const;
export type CarrierState = (typeof CARRIER_STATES)[number];

/** What a carrier is started with. */
export interface Charge {
  topic: string;
  package: CharterPackage;
  /** The history that observers read: `journal`, or a file's absolute path. */
  history: string;
}

export interface Carrier extends Charge {
  machine: string;
  state: CarrierState;
  /** Why it ended. */
  reason?: string;
  startedAt: number;
  expiresAt: number;
  mostContinuations: number;
  /** How often an agent has been asked to go on. */
  continuations: number;
  /** Those in a row that left no record, and why the latest did not. */
  failures: number;
  fault?: string;
  /** What the admission gate still wants. */
  checklist: AdmissionIssue[];
  /** Set once the window is open. */
  window?: string;
}

export type CarrierEvent =
  | ({ type: "carrier.started"; charge: Charge } & Pick<
      Carrier,
      "machine" | "expiresAt" | "mostContinuations"
    >)
  | { type: "carrier.listed"; checklist: AdmissionIssue[] }
  /** The intent, which counts against the bound whatever follows. */
  | { type: "carrier.continuing"; item: string }
  | { type: "carrier.continued"; fault?: string }
  | { type: "carrier.opened"; window: string }
  | { type: "carrier.moved"; state: CarrierState; reason?: string };

export const CARRIER_PREFIX = "preparation:";

export function isCarrying({ state }: Carrier): boolean {
  return state === "preparing" || state === "recovering";
}

export function reduceCarrier(carrier: Carrier | undefined, event: CarrierEvent, at: number): Carrier {
  if (event.type === "carrier.started") {
    const { type: _type, charge, ...bounds } = event;
    return {
      ...charge,
      ...bounds,
      state: "preparing",
      startedAt: at,
      continuations: 0,
      failures: 0,
      checklist: [],
    };
  }
  if (carrier === undefined) throw new Error(`${event.type} came before the carrier started.`);

  switch (event.type) {
    case "carrier.listed":
      return { ...carrier, checklist: event.checklist };
    case "carrier.continuing":
      return { ...carrier, continuations: carrier.continuations + 1 };
    case "carrier.continued":
      return {
        ...carrier,
        fault: event.fault,
        failures: event.fault === undefined ? 0 : carrier.failures + 1,
      };
    case "carrier.opened":
      return { ...carrier, window: event.window };
    case "carrier.moved":
      return { ...carrier, state: event.state, reason: event.reason };
  }
}
