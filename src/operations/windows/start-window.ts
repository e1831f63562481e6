import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import type { Host } from "../../app/host.ts";
import { locatePlan } from "../../app/runs/locate-plan.ts";
import type { Session } from "../../app/session.ts";
import { draftWindow, recordDraft } from "../../app/windows/compile-window.ts";
import { driveWindow, ensureDriver, tickAndTell } from "../../app/windows/drive-window.ts";
import { type OpenSite, openSite } from "../../app/windows/open-site.ts";
import { beginWindow, prepareWindow } from "../../app/windows/open-window.ts";
import { standBy } from "../../app/windows/stand-by.ts";
import { WindowDriver } from "../../app/windows/window-driver.ts";
import type { CharterRequest } from "../../windows/charter/charter.ts";
import { loadRecord } from "../../windows/site.ts";
import { refuseIfOff, refuseUnlessLive } from "../../windows/steer-window.ts";
import { defineOperation } from "../operation.ts";
import { type WindowView, windowView } from "../views/window-view.ts";
import { requestCharter } from "./charter-request.ts";
import { showWindow, useWindow } from "./use-window.ts";
import { compileInput, openInput, windowInput } from "./window-inputs.ts";

// One refusal of the lock may be only a reader looking at it.
const CLAIM_AGAIN_MS = 100;

/** Every spelling of a charter names the same window, and every spelling of a plan the same run. */
function locate(
  session: Session,
  { charter, plan, tenets }: Parameters<typeof requestCharter>[1],
): CharterRequest {
  const find = (path: string): string => locatePlan(session.folder, path);
  return requestCharter(session, { charter: find(charter), plan: plan && find(plan), tenets });
}

function prepare(
  session: Session,
  input: z.output<typeof openInput>,
  host: Host,
  endsWithPlan: boolean,
): Promise<OpenSite> {
  const { charter, plan, tenets, agentId, scope, ...options } = input;
  const request = locate(session, { charter, plan, tenets });
  return prepareWindow(session, { request, options, caller: { agentId, scope }, endsWithPlan }, host);
}

export const windowCompile = defineOperation({
  name: "window.compile",
  summary: "Compile a charter into an idle window, or bring an open window up to date with its sources.",
  authority: "caller",
  input: compileInput,
  output: windowView,
  async run(input, session, host) {
    const charter = input.charter ?? loadRecord(await useWindow(session, input)).charter.sources[0].path;
    const draft = await draftWindow(session, locate(session, { ...input, charter }), input);
    const site = await openSite(session, await recordDraft(session, draft));
    await tickAndTell(session, site, host);
    return showWindow(site);
  },
});

export const windowOpen = defineOperation({
  name: "window.open",
  summary: "Approve a charter, open a window on it, and leave a driver to perform its duties.",
  authority: "operator",
  input: openInput.extend({ drive: z.boolean().default(true) }),
  output: windowView,
  async run({ drive, ...input }, session, host) {
    const site = await prepare(session, input, host, false);
    await beginWindow(site);
    if (drive) await ensureDriver(session, site);
    await tickAndTell(session, site, host);
    return showWindow(site);
  },
});

export const windowRun = defineOperation({
  name: "window.run",
  summary: "Run a plan under a charter, and drive its window until it closes or waits for the operator.",
  authority: "operator",
  lasting: "work",
  input: openInput.extend({ stay: z.boolean().default(false) }),
  output: windowView,
  async run({ stay, ...input }, session, host): Promise<WindowView> {
    const site = await prepare(session, input, host, !stay);
    const driver = new WindowDriver(session, site, host, { isByHand: true });
    // Before the window is live, when a scheduler would start a driver of its own.
    if (!driver.claim())
      host.notify("Another process drives this window. Following it, and taking over if it dies.");
    await beginWindow(site);
    await driveWindow(session, driver, host, host.confirm === undefined);
    return showWindow(driver.site);
  },
});

export const windowDrive = defineOperation({
  name: "window.drive",
  summary:
    "Perform a window's duties until it ends. If another process does so, it returns at once or, as `standby`, waits for its death.",
  authority: "caller",
  lasting: "work",
  input: windowInput.extend({ standby: z.boolean().default(false) }),
  output: windowView,
  async run({ standby, ...input }, session, host) {
    const site = await useWindow(session, input);
    if (standby && !(await standBy(session, site, host))) return showWindow(site);
    refuseIfOff(site);
    refuseUnlessLive(loadRecord(site));
    const driver = new WindowDriver(session, site, host);
    if (!driver.claim()) await sleep(CLAIM_AGAIN_MS);
    if (driver.claim()) await driveWindow(session, driver, host);
    return showWindow(driver.site);
  },
});
