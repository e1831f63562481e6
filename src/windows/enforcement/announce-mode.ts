import { scopeOf } from "../ledger/window.ts";
import { loadRecord, type WindowSite } from "../site.ts";
import { tell } from "../speak-up.ts";
import { appendEntries, withChain } from "./audit-chain.ts";
import type { Mode } from "./enforcement.ts";
import { readStanding, type Standing, settleStanding } from "./standing.ts";

/** The mode for a window's tick. A fault that is news is recorded, and told once. */
export function announceMode(site: WindowSite): Mode {
  const now = site.now();
  const found = readStanding(site, now);
  if (!isNews(site, found)) return found.mode;
  return withChain(site, () => {
    const standing = settleStanding(site, now);
    const { mode, since, fault } = standing;
    if (fault === undefined || !isNews(site, standing)) return mode;

    const isExpiry = fault.code === "dry-run-expired";
    if (isExpiry) appendEntries(site, [{ kind: "reminder" }], now);
    const news = `is ${isExpiry ? "still" : "now"} ${mode} (${fault.code}). ${fault.message}`;
    tell(site, {
      key: `enforcement:${fault.code}:${since}`,
      scope: scopeOf(site.window),
      kind: isExpiry ? "status" : "failure",
      text: `Enforcement of window ${site.window} ${news}\nSee \`pawl window enforcement\`.`,
    });
    return mode;
  });
}

/** Each window that was open at a demotion hears of it. Only one window hears of an expiry. */
function isNews(site: WindowSite, { fault, since, entries }: Standing): boolean {
  if (fault?.code === "dry-run-expired") return !entries.some(({ kind }) => kind === "reminder");
  return fault !== undefined && (since === undefined || since >= loadRecord(site).createdAt);
}
