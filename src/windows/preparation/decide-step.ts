import type { AdmissionIssue } from "../admission/admission-record.ts";
import type { Carrier, CarrierState } from "./carrier-record.ts";

const MOST_FAILURES = 3;

export interface Ending {
  state: CarrierState;
  reason: string;
}

export const OUT_OF_TIME: Ending = { state: "expired", reason: "Its time ran out." };

export type Step =
  | ({ do: "end" } & Ending)
  | { do: "continue"; item: AdmissionIssue }
  | { do: "open" }
  /** For the operator's approval, or for the run to become active. */
  | { do: "wait" };

/** Pure: what a carrier does next, given its checklist as it now stands. */
export function decideStep(carrier: Carrier, isRunActive: boolean, now: number): Step {
  const { checklist, window, continuations, mostContinuations, failures, fault } = carrier;
  if (isRunActive) return { do: "end", state: "promoted", reason: `The run of window ${window} is active.` };
  if (now >= carrier.expiresAt) return { do: "end", ...OUT_OF_TIME };
  if (window !== undefined) return { do: "wait" };

  const stale = checklist.find(({ code }) => code === "source-changed");
  if (stale !== undefined) return { do: "end", state: "terminalized", reason: stale.message };
  if (failures >= MOST_FAILURES)
    return {
      do: "end",
      state: "terminalized",
      reason: `${failures} tries in a row failed. The last: ${fault}`,
    };
  if (checklist.length === 0) return { do: "open" };

  // Only a person approves.
  const item = checklist.find(({ path }) => !path.startsWith("approval"));
  if (item === undefined) return { do: "wait" };
  return continuations < mostContinuations
    ? { do: "continue", item }
    : { do: "end", state: "expired", reason: `Its ${mostContinuations} continuations are spent.` };
}
