import type { Authority } from "../authority.ts";
import { readLiveness } from "./liveness-store.ts";
import { observeRun } from "./observe-run.ts";
import { readStanding } from "./read-standing.ts";

/**
 * Whether a driver may start its window's plan by itself. The first start is free. Each later one must be a
 * recovery that a tick has granted, which is what bounds them.
 */
export function mayStartRun(authority: Authority, window: string): boolean {
  const record = readLiveness(authority.journal, window);
  if (record === undefined || !authority.settings.liveness.enabled) return true;
  if (record.snapshot !== undefined) return false;
  const since = readStanding(authority.journal, window).startedAt ?? record.registeredAt;
  const { posture, attempt } = observeRun(authority, record.run, since);
  return posture.is === "absent" || record.recovery?.afterAttempt === attempt;
}
