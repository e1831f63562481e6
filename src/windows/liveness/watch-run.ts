import { tickCadence } from "../cadence/tick-cadence.ts";
import { loadRecord, type WindowSite } from "../site.ts";
import { findStall } from "./find-stall.ts";
import { readLiveness } from "./liveness-store.ts";
import { observePlan } from "./observe-run.ts";
import { readStanding } from "./read-standing.ts";
import { registerRun } from "./register-run.ts";
import { type LivenessSite, tickLiveness } from "./tick-liveness.ts";
import { findWatchTime } from "./watch-time.ts";

/** Registers the window's run if that is not done yet, and ticks it if that is due. */
export async function watchRun(site: LivenessSite): Promise<void> {
  const dueAt = findWatchTime(site, loadRecord(site));
  if (dueAt === undefined || dueAt > site.now()) return;
  if (readLiveness(site.journal, site.window) === undefined) registerRun(site);
  await (site.settings.cadence.enabled ? tickCadence : tickLiveness)(site);
}

/**
 * A driver's turn at watching. Returns whether it may start the plan: after a runner's death that takes a recovery,
 * which only a tick grants. The operator's own command needs none, and spends none.
 */
export async function watchAsDriver(site: WindowSite, isByHand: boolean): Promise<boolean> {
  if (isByHand && findDeath(site) !== undefined) return true;
  await watchRun({ ...site, startRun: async () => {} });
  const death = findDeath(site);
  return death === undefined || death.isRecovering;
}

function findDeath(site: WindowSite): { isRecovering: boolean } | undefined {
  const record = readLiveness(site.journal, site.window);
  if (record === undefined || !site.settings.liveness.enabled) return undefined;
  const { posture, attempt } = observePlan(site, record, readStanding(site.journal, site.window));
  if (posture.is !== "dead") return undefined;
  if (record.snapshot !== undefined)
    return { isRecovering: findStall(site.journal, site.window) === undefined };
  return { isRecovering: record.recovery?.afterAttempt === attempt };
}
