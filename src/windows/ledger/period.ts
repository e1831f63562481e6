import { DAY } from "../../core/duration.ts";
import type { Period } from "../charter/expand-duty.ts";
import type { WindowRecord } from "./window.ts";

const LONGEST_WAIT_MS = DAY;

/** Until a window starts, its period is the one that it would have if it started now. */
export function periodOf({ startedAt, charter }: WindowRecord, now: number): Period {
  const start = startedAt ?? now;
  return { startedAt: start, endsAt: start + charter.settings.lengthMs };
}

/** When its closing duties fall due. */
export function closesAt(window: WindowRecord, now: number): number {
  return window.shortenedAt ?? periodOf(window, now).endsAt;
}

/** How long a window waits for the operator, at its start and after its end. Nobody is at their desk at every hour. */
export function patienceOf({ charter }: WindowRecord): number {
  const graces = charter.duties.map(({ graceMs }) => graceMs);
  return Math.max(Math.min(charter.settings.lengthMs, LONGEST_WAIT_MS), ...graces);
}

/** A window that has not closed by then has failed. */
export function expiresAt(window: WindowRecord): number {
  if (window.startedAt !== undefined) return periodOf(window, 0).endsAt + patienceOf(window);
  return window.movedAt + patienceOf(window);
}
