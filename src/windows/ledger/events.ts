import type { GateEvent } from "../../gates/gate.ts";
import type { Charter } from "../charter/charter.ts";
import type { Proof } from "./proof.ts";
import type { WindowRequest } from "./request.ts";
import type {
  Admission,
  DutyStatus,
  Try,
  WindowFacts,
  WindowOccurrence,
  WindowRecord,
  WindowState,
} from "./window.ts";

interface StatusChange {
  id: string;
  status: DutyStatus;
  reason?: string;
}

/** The stream of each is the window's id. `texts` holds the sources' texts by their SHA-256. */
export type WindowEvent =
  | { type: "window.compiled"; facts: WindowFacts; texts: Record<string, string> }
  /** `renewed` names the duties that are new or changed. */
  | { type: "window.recompiled"; charter: Charter; texts: Record<string, string>; renewed: string[] }
  /** The operator has asked for another go at a duty that failed. */
  | { type: "window.renewed"; duty: string }
  | { type: "window.staled"; paths: string[] }
  | { type: "window.admitted"; admission: Admission }
  | { type: "window.moved"; to: WindowState; summary: string }
  | { type: "window.shortened"; reason: string }
  | { type: "window.observed"; moves: WindowRecord["moves"]; occurrences: WindowOccurrence[] }
  | { type: "window.requested"; request: WindowRequest }
  | { type: "window.resolved"; id: string; refusal?: string }
  | { type: "window.repaired"; repair: { file: string; digest: string } }
  | ({ type: "duty.tried"; id: string } & Pick<Try, "tip" | "deliveries" | "gate">)
  | { type: "duty.left"; id: string; fault?: string }
  | { type: "duty.proved"; id: string; proof: Proof }
  | { type: "duty.assessed"; changes: StatusChange[] }
  | GateEvent;

/** The instances whose records an event changes, each with its own part of the event. */
export function splitByInstance(event: WindowEvent): [id: string, part: WindowEvent][] {
  if (event.type === "duty.assessed")
    return event.changes.map((change) => [change.id, { ...event, changes: [change] }]);
  const isOfDuty = event.type === "duty.tried" || event.type === "duty.left" || event.type === "duty.proved";
  return isOfDuty ? [[event.id, event]] : [];
}
