import type { Session } from "../../app/session.ts";
import { type Caller, refuseForeign } from "../../app/windows/open-authority.ts";
import { type OpenSite, openSite } from "../../app/windows/open-site.ts";
import { loadConfig } from "../../config/load-config.ts";
import { settleAuthority } from "../../windows/authority-settings.ts";
import { refuseOtherMachine } from "../../windows/machine.ts";
import { observeWindow } from "../../windows/observe/observe-window.ts";
import { loadRecord } from "../../windows/site.ts";
import { findWindowRecord, listWindows } from "../../windows/store/window-queries.ts";
import { viewWindow } from "../views/view-window.ts";
import type { WindowView } from "../views/window-view.ts";

/** The window that a request names, if it is this machine's. */
export async function useWindow(session: Session, input: Caller & { window?: string }): Promise<OpenSite> {
  const site = await useAnyWindow(session, input);
  refuseOtherMachine(site.places, loadRecord(site));
  return site;
}

/** A foreign caller is refused first, whether or not there is a window. */
export async function useAnyWindow(session: Session, input: Caller & { window?: string }): Promise<OpenSite> {
  await refuseStranger(session, input);
  const window = findWindowRecord(session.journal, input.window);
  refuseForeign(window, input);
  return openSite(session, window.id);
}

/** A charter may name an agent and a scope of its own, in place of the config's. */
export async function refuseStranger(session: Session, { agentId, scope }: Caller): Promise<void> {
  if (agentId === undefined && scope === undefined) return;
  const isKnown = listWindows(session.journal).some(
    (window) => (agentId ?? window.agentId) === window.agentId && (scope ?? window.scope) === window.scope,
  );
  if (!isKnown)
    refuseForeign(settleAuthority((await loadConfig(session.place.root)).windows), { agentId, scope });
}

export async function showWindow(site: OpenSite): Promise<WindowView> {
  return viewWindow(site, await observeWindow({ ...site, recent: undefined }));
}
