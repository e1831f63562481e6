import { scopeOf } from "../ledger/window.ts";
import { loadWindow, type WindowSite } from "../site.ts";
import { tell } from "../speak-up.ts";
import { withChain } from "./audit-chain.ts";
import type { Mode } from "./enforcement.ts";
import { readStanding, settleStanding } from "./standing.ts";

/** The mode for a window's tick. A demotion since the window was made is recorded, and told once. */
export function announceMode(site: WindowSite): Mode {
  const now = site.now();
  const found = readStanding(site, now);
  if (found.fault === undefined || (found.since ?? now) < loadWindow(site).createdAt) return found.mode;
  return withChain(site, () => {
    const { mode, since, fault } = settleStanding(site, now);
    if (fault === undefined) return mode;
    const text = `Enforcement of window ${site.window} is now ${mode} (${fault.code}). ${fault.message}`;
    tell(site, {
      key: `enforcement:${fault.code}:${since}`,
      scope: scopeOf(site.window),
      kind: "failure",
      text,
    });
    return mode;
  });
}
