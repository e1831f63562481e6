import type { Journal } from "../../journal/journal.ts";
import { findStaleSources } from "../charter/find-stale-sources.ts";
import { periodOf } from "../ledger/period.ts";
import { isAtStartGate, isClosed, isLive } from "../ledger/window.ts";
import { readWindowRecord } from "../store/window-queries.ts";
import type { Standing } from "./observation.ts";

/** From the ledger's own record, and the charter's bytes as they are now. */
export function readStanding(journal: Journal, id: string): Standing {
  const window = readWindowRecord(journal, id);
  if (window === undefined) throw new Error(`Window ${id} is registered, and has no ledger.`);
  const { state, startedAt, shortenedAt, charter } = window;
  const period = startedAt === undefined ? {} : { startedAt, ceilingAt: periodOf(window, startedAt).endsAt };
  const detail = `The window is ${state}.`;

  if (isClosed(state)) return { is: "closed", detail, ...period };
  if (shortenedAt !== undefined)
    return { is: "closed", detail: "The window's period was cut short.", ...period };
  if (startedAt === undefined) return { is: "waiting", detail };
  if (!isLive(state) || isAtStartGate(state)) return { is: "suspended", detail, ...period };
  const [stale] = findStaleSources(charter.sources);
  const doubt = stale
    ? `${stale.path} has changed since it was admitted.`
    : window.admission?.objections[0]?.message;
  return { is: doubt === undefined ? "admitted" : "doubted", detail: doubt ?? detail, ...period };
}
