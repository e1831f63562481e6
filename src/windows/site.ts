import type { Repository } from "../git/repository.ts";
import { withLock } from "../journal/lock.ts";
import type { Destination } from "../outbox/notice.ts";
import type { Router } from "../outbox/router.ts";
import type { Authority } from "./authority.ts";
import type { Duty } from "./charter/duty.ts";
import type { WindowEvent } from "./ledger/events.ts";
import type { Facts } from "./ledger/facts.ts";
import type { Requery } from "./ledger/proof.ts";
import type { Window, WindowRecord } from "./ledger/window.ts";
import { findWindow, findWindowRecord } from "./store/window-queries.ts";
import { tickLockFile } from "./tick-serializer.ts";

/** One window, and all that its ticks read and write. */
export interface WindowSite extends Authority {
  window: string;
  repository: Repository;
  router: Router;
  /** Where a duty's reports go. Without a duty, who hears of the window. Never empty. */
  destinationsOf(duty?: Duty): Destination[];
  readDriver(): Facts["driver"];
  /** Why no agent could be started, if none could. */
  findAgentObstacle(): string | undefined;
  /** By nonce. A driver ticks every few seconds, and may reuse a recent answer to a costly question. */
  recent?: Map<string, { at: number; requery: Requery }>;
}

export function loadWindow({ journal, window }: WindowSite): Window {
  return findWindow(journal, window);
}

/** Without its instances' records, of which there may be thousands. */
export function loadRecord({ journal, window }: WindowSite): WindowRecord {
  return findWindowRecord(journal, window);
}

export function writeWindow(site: WindowSite, events: WindowEvent[], at = site.now()): void {
  if (events.length > 0) site.journal.append(site.window, events, at);
}

export function ledgerLockFile({ places, window }: WindowSite): string {
  return tickLockFile(places, "ledger", window);
}

/** Whatever writes to a window does so between its ticks, so that no tick decides on half of the facts. */
export function betweenTicks<T>(site: WindowSite, work: (window: Window) => T | Promise<T>): Promise<T> {
  return withLock(ledgerLockFile(site), async () => work(loadWindow(site)));
}
