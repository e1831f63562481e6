import type { LivenessSite } from "../../windows/liveness/tick-liveness.ts";
import type { Session } from "../session.ts";
import { startDriver } from "./drive-window.ts";
import { type OpenSite, openSite } from "./open-site.ts";

export type OpenLivenessSite = OpenSite & LivenessSite;

/** A driver that is started beside a live one leaves at once. */
export function withStarter(session: Session, site: OpenSite): OpenLivenessSite {
  return { ...site, startRun: () => startDriver(session, site.window) };
}

export async function openLivenessSite(session: Session, window: string): Promise<OpenLivenessSite> {
  return withStarter(session, await openSite(session, window));
}
