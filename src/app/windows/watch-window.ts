import { digestOf } from "../../core/digest.ts";
import { InputError } from "../../core/errors.ts";
import { runIdOf } from "../../engine/run-names.ts";
import { openRepository } from "../../git/repository.ts";
import { pathInRepository } from "../../plans/run/plan-documents.ts";
import { readCadence } from "../../windows/cadence/cadence-store.ts";
import { tickCadence } from "../../windows/cadence/tick-cadence.ts";
import { isClosed, isLive, scopeOf, type WindowRecord } from "../../windows/ledger/window.ts";
import { type Binding, executorOf, type LivenessRecord } from "../../windows/liveness/liveness-record.ts";
import { readLiveness } from "../../windows/liveness/liveness-store.ts";
import { nextTickAt } from "../../windows/liveness/next-tick.ts";
import { refuseOtherBinding, registerRun } from "../../windows/liveness/register-run.ts";
import { type LivenessSite, tickLiveness } from "../../windows/liveness/tick-liveness.ts";
import { identifyMachine } from "../../windows/machine.ts";
import { findTopicOf } from "../../windows/preparation/carrier-store.ts";
import { readWindowRecord } from "../../windows/store/window-queries.ts";
import { startDetached } from "../detached/start-detached.ts";
import { drainOutbox } from "../drain-outbox.ts";
import { audienceOf, openRouter } from "../notify.ts";
import type { Session } from "../session.ts";
import type { OpenAuthority } from "./open-authority.ts";

/** Binds a window to its plan's run. Pawl works out each identity, and what the caller names must agree. */
export function registerWindow(
  session: Session,
  authority: OpenAuthority,
  window: WindowRecord,
  named: Partial<Binding> = {},
): LivenessRecord {
  const { journal, config } = authority;
  const { id, charter, target, nonce } = window;
  const { plan, sinks, lengthMs } = charter.settings;
  const known = readLiveness(journal, id);
  if (plan === undefined || (known === undefined && isClosed(window.state))) {
    const message = `Window ${id} ${plan === undefined ? "has no plan" : "has closed"}, so there is no run to watch.`;
    throw new InputError({ message, fix: "Open a window with a plan." }, "refused");
  }
  const run = runIdOf(pathInRepository(session.place, plan) ?? plan, target);
  const topic = named.topic ?? known?.topic ?? findTopicOf(journal, charter.digest) ?? id;
  const binding = {
    window: id,
    topic,
    run,
    lifecycleRun: `l${digestOf([id, nonce], 12)}`,
    executor: executorOf(run),
  };
  refuseOtherBinding(binding, named);
  return registerRun(authority, {
    ...binding,
    restart: { operation: "window.drive", input: { window: id } },
    destinations: audienceOf(config, { notify: sinks.length > 0 ? sinks : undefined }).destinations,
    hasReportDuty: charter.duties.some(({ binding: { kind } }) => kind === "report"),
    lengthMs,
  });
}

export async function openLivenessSite(
  session: Session,
  authority: OpenAuthority,
  _record: LivenessRecord,
): Promise<LivenessSite> {
  return {
    ...authority,
    repository: await openRepository(session.place),
    router: openRouter(session, authority.config),
    startRun: (order) => startDetached(session, order),
  };
}

/** For a tick that somebody asked for: no driver or scheduler may be there to send what it has to say. */
export async function tickAndTell(
  session: Session,
  authority: OpenAuthority,
  record: LivenessRecord,
  tick: typeof tickLiveness,
): Promise<LivenessRecord> {
  const site = await openLivenessSite(session, authority, record);
  const after = await tick(site, record.window);
  await drainOutbox(session, site.router, { scopes: [scopeOf(record.window)], wait: 0 });
  return after;
}

/** When a window's run is next to be sampled. Undefined: it has none to watch, or not from this machine. */
export function findWatchTime(authority: OpenAuthority, window: WindowRecord): number | undefined {
  const { journal, places, settings } = authority;
  if (!settings.liveness.enabled || window.charter.settings.plan === undefined) return undefined;
  const record = readLiveness(journal, window.id);
  if (record === undefined) return isLive(window.state) ? window.createdAt : undefined;
  if (record.machine !== identifyMachine(places).id) return undefined;
  if (record.snapshot === undefined) return nextTickAt(authority, record);
  const isCadenceLeft = settings.cadence.enabled && readCadence(journal, window.id)?.isOver === false;
  return isCadenceLeft ? record.snapshot.at : undefined;
}

/**
 * Registers the window's run if that is not done yet, and ticks its liveness and its cadence if that is due.
 * It is cheap when it is not, so a driver calls it at every turn, and once more when the window has closed.
 */
export async function watchWindow(
  session: Session,
  authority: OpenAuthority,
  id: string,
  startRun?: LivenessSite["startRun"],
): Promise<void> {
  const window = readWindowRecord(authority.journal, id);
  const dueAt = window && findWatchTime(authority, window);
  if (window === undefined || dueAt === undefined || dueAt > authority.now()) return;
  const record = readLiveness(authority.journal, id) ?? registerWindow(session, authority, window);
  const site = { ...(await openLivenessSite(session, authority, record)), ...(startRun && { startRun }) };
  await (authority.settings.cadence.enabled ? tickCadence : tickLiveness)(site, id);
}
