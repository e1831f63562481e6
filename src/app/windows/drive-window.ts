import { SECOND } from "../../core/duration.ts";
import { Courier, SHORT_WAIT_MS } from "../../outbox/courier.ts";
import { isLive, scopeOf } from "../../windows/ledger/window.ts";
import { loadRecord } from "../../windows/site.ts";
import { tickWindow } from "../../windows/tick-window.ts";
import { LOG_CHANNEL } from "../../windows/window-log.ts";
import { launchDetached } from "../detached/start-detached.ts";
import type { Host } from "../host.ts";
import { drainOf } from "../notices/notify.ts";
import type { Session } from "../session.ts";
import { type OpenSite, openSite } from "./open-site.ts";
import type { Leaving, WindowDriver } from "./window-driver.ts";

// How long the last notices may keep a command from exiting.
const FAREWELL = { waitMs: SHORT_WAIT_MS, limitMs: 30 * SECOND };

/**
 * Drives a window to its end, and delivers its notices meanwhile. With `mayLeave` it returns once only a person can
 * take the window further, and leaves it to a driver in the background.
 */
export async function driveWindow(
  session: Session,
  driver: WindowDriver,
  host: Host,
  mayLeave = false,
): Promise<void> {
  const interrupt = host.catchInterrupt();
  const courier = createCourier(session, () => driver.site, host);
  courier.start();
  let leaving: Leaving = "interrupted";
  try {
    leaving = await driver.drive(interrupt, mayLeave, () => courier.lookAgain());
  } finally {
    await driver.leave(interrupt.aborted ? String(interrupt.reason) : "Its window has ended.");
    if (leaving === "waiting") await ensureDriver(session, driver.site);
    // With the lock free, this tick finds whether anything is left to perform the duties, and says so if not.
    if (interrupt.aborted) await tickWindow(driver.site);
    await courier.finish(FAREWELL);
  }
}

/** Starts a driver in the background, unless one lives or the scheduler is about to start one. */
export async function ensureDriver(session: Session, site: OpenSite): Promise<void> {
  if (site.readDriver() === undefined && isLive(loadRecord(site).state))
    await startDriver(session, site.window);
}

/** Returns once the driver holds the window's lock. */
export async function startDriver(session: Session, window: string): Promise<void> {
  await launchDetached(session, { operation: "window.drive", input: { window } });
}

/** One tick, with what it queues sent and what that proves collected. */
export async function tickAndTell(session: Session, site: OpenSite, host: Host): Promise<void> {
  await tickWindow(site);
  const { seq } = site.journal.head();
  await deliverNews(session, site, host);
  if (site.journal.head().seq === seq) return;
  await tickWindow(site);
  await deliverNews(session, site, host);
}

/** An answer at a window's gate takes effect at once, whether or not anything drives the window. */
export async function takeAnswer(session: Session, window: string, host: Host): Promise<void> {
  await tickAndTell(session, await openSite(session, window), host);
}

export function deliverNews(session: Session, site: OpenSite, host: Host): Promise<void> {
  return createCourier(session, () => site, host).finish({ ...FAREWELL, waitMs: 0 });
}

function createCourier(session: Session, currentSite: () => OpenSite, host: Host): Courier {
  return new Courier({
    ...drainOf(session, currentSite().router),
    get router() {
      return currentSite().router;
    },
    selection: { scopes: [scopeOf(currentSite().window)] },
    onOutcome({ to, state, notice }) {
      if (to.channel === LOG_CHANNEL && state === "sent") host.notify(notice.text);
    },
  });
}
