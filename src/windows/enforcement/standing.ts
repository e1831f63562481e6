import { DAY } from "../../core/duration.ts";
import { wasWindowOpenSince } from "../store/window-queries.ts";
import { appendEntries, readChain } from "./audit-chain.ts";
import type { Entry, Fault } from "./audit-entry.ts";
import type { Mode, Plane } from "./enforcement.ts";
import { findChangedLifeCycle } from "./real-life-cycle.ts";

export const LONGEST_DRY_RUN_MS = 14 * DAY;

const EXPIRED: Fault = {
  code: "dry-run-expired",
  message:
    "The dry run has lasted 14 days without graduating. It ends a day after its last window, and opening a window starts a new one.",
};

export interface Standing {
  mode: Mode;
  /** Absent until the first entry. */
  since?: number;
  fault?: Fault;
  /** The current chain. It is empty when it cannot be trusted. */
  entries: Entry[];
  /** Whether the chain already says all this. */
  isRecorded: boolean;
}

/** Works the mode out from the signed chain each time. No stored flag can say `enforced` by itself. */
export function readStanding(plane: Plane, now: number): Standing {
  const { entries, fault } = readChain(plane);
  const change = entries?.findLast((entry) => entry.kind === "mode");
  if (entries === undefined || change === undefined) return unrecorded(fault);

  if (change.mode === "enforced") {
    const report = entries.find((entry) => entry.kind === "report" && entry.digest === change.report);
    const message =
      report?.kind === "report" ? findChangedLifeCycle(plane, report) : "Its report is missing.";
    if (message !== undefined) return unrecorded({ code: "evidence-changed", message });
  }
  const { mode, at: since } = change;
  const standing = { mode, since, fault: change.fault, entries, isRecorded: true };
  if (mode !== "dry-run" || now <= since + LONGEST_DRY_RUN_MS) return standing;
  // Off stops every tick, so it waits for the windows that are open, and for the operator to see how they ended.
  return { ...standing, mode: wasWindowOpenSince(plane.journal, now - DAY) ? mode : "off", fault: EXPIRED };
}

/** Writes down a demotion, so that putting the evidence back does not undo it. Call it inside `withChain`. */
export function settleStanding(plane: Plane, now: number): Standing {
  const standing = readStanding(plane, now);
  const { mode, fault, isRecorded } = standing;
  // A reader with another key, such as a sandboxed agent, must not replace the operator's audit.
  if (isRecorded || fault === undefined || fault.code === "other-machine") return standing;
  appendEntries(plane, [{ kind: "mode", mode, fault }], now);
  return readStanding(plane, now);
}

/** The same for a caller that is about to append. The first dry run, and its 14 days, start here. */
export function openChain(plane: Plane, now: number): Standing {
  const standing = settleStanding(plane, now);
  if (standing.isRecorded || standing.fault !== undefined) return standing;
  appendEntries(plane, [{ kind: "mode", mode: "dry-run" }], now);
  return readStanding(plane, now);
}

function unrecorded(fault: Fault | undefined): Standing {
  return { mode: "dry-run", fault, entries: [], isRecorded: false };
}
