import type { Journal } from "../../journal/journal.ts";
import { readLiveness } from "./liveness-store.ts";

/**
 * Why the liveness authority has given up on a window's run, if it has. Freezing at the ceiling is not that: the
 * plan still has its grace, whose end bounds what a driver may restart.
 */
export function findStall(journal: Journal, window: string): string | undefined {
  const { snapshot, sample } = readLiveness(journal, window) ?? {};
  if (snapshot === undefined || snapshot.state === "closed") return undefined;
  return snapshot.at < (sample?.ceilingAt ?? Number.POSITIVE_INFINITY) ? snapshot.reason : undefined;
}
