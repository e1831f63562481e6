import type { Authority } from "../authority.ts";
import { readCadence } from "../cadence/cadence-store.ts";
import { readMode } from "../enforcement/enforce.ts";
import { isLive, type WindowRecord } from "../ledger/window.ts";
import { isFromHere } from "../machine.ts";
import { readLiveness } from "./liveness-store.ts";
import { nextTickAt } from "./next-tick.ts";

/** When a window's run is next to be sampled. Undefined: it has none to watch, or not from this machine. */
export function findWatchTime(authority: Authority, window: WindowRecord): number | undefined {
  const { journal, places, settings } = authority;
  if (!settings.liveness.enabled || window.charter.settings.plan === undefined) return undefined;
  // One that was registered and never opened would be sampled for ever.
  if (window.state === "idle") return undefined;
  if (!isFromHere(places, window) || readMode(authority, authority.now()) === "off") return undefined;
  const record = readLiveness(journal, window.id);
  if (record === undefined) return isLive(window.state) ? window.createdAt : undefined;
  if (record.snapshot === undefined) return nextTickAt(authority, record);
  const isCadenceLeft = settings.cadence.enabled && readCadence(journal, window.id)?.isOver === false;
  return isCadenceLeft ? record.snapshot.at : undefined;
}
