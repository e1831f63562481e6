import * as z from "zod";
import type { Host } from "../../app/host.ts";
import type { Session } from "../../app/session.ts";
import { deliverNews, ensureDriver, tickAndTell } from "../../app/windows/drive-window.ts";
import type { OpenSite } from "../../app/windows/open-site.ts";
import { beginWindow } from "../../app/windows/open-window.ts";
import { reenableWindow } from "../../app/windows/reenable-window.ts";
import { submitEvidence } from "../../app/windows/submit-evidence.ts";
import { InputError } from "../../core/errors.ts";
import { requireOperator } from "../../gates/operator.ts";
import type { Terms, WindowRequest } from "../../windows/ledger/request.ts";
import { isClosed, type Window } from "../../windows/ledger/window.ts";
import { makeRequest } from "../../windows/requests/make-request.ts";
import { requestWaiver } from "../../windows/requests/request-waiver.ts";
import { approveRequest } from "../../windows/requests/settle-requests.ts";
import { betweenTicks, loadWindow } from "../../windows/site.ts";
import {
  abandonWindow,
  moveWindow,
  refuseIfOff,
  refuseUnlessLive,
  shortenWindow,
} from "../../windows/steer-window.ts";
import { refuseIfAmbiguous } from "../../windows/store/window-queries.ts";
import { defineOperation } from "../operation.ts";
import { viewRequest } from "../views/view-window.ts";
import { requestView, type WindowView, windowView } from "../views/window-view.ts";
import { showWindow, useAnyWindow, useWindow } from "./use-window.ts";
import {
  closeInput,
  evidenceInput,
  reenableInput,
  rollbackInput,
  transitionInput,
  waiverInput,
  windowInput,
} from "./window-inputs.ts";

const requestOutput = windowView.extend({ request: requestView });

async function useRunningWindow(session: Session, input: z.output<typeof windowInput>): Promise<OpenSite> {
  const site = await useWindow(session, input);
  refuseIfOff(site);
  return site;
}

async function tickAndShow(session: Session, site: OpenSite, host: Host): Promise<WindowView> {
  await tickAndTell(session, site, host);
  return showWindow(site);
}

/** Draws a request up or, given its digest, approves it. One call never does both. */
async function takeRequest(
  { session, host, kind }: { session: Session; host: Host; kind: Terms["kind"] },
  { window, agentId, scope, digest, ...terms }: z.output<typeof waiverInput>,
  drawUp: (site: OpenSite, window: Window, reason: string) => WindowRequest,
): Promise<z.output<typeof requestOutput>> {
  const site = await useRunningWindow(session, { window, agentId, scope });
  const request = await betweenTicks(site, (current) => {
    const hasTerms = Object.values(terms).some((value) => value !== undefined);
    if (digest !== undefined && !hasTerms)
      return approveRequest(site, requireOperator(site.places), kind, digest);
    if (digest !== undefined || terms.reason === undefined) {
      const fix = `Give a reason to draw up a ${kind}, or only its digest to approve it.`;
      throw new InputError({ message: `A ${kind} is drawn up first, and approved afterwards.`, fix });
    }
    refuseUnlessLive(current);
    return drawUp(site, current, terms.reason);
  });
  return { ...(await tickAndShow(session, site, host)), request: viewRequest(request) };
}

export const windowTick = defineOperation({
  name: "window.tick",
  summary:
    "Look up a window's proofs and executors again, send what is due, and move it as far as it may go.",
  authority: "caller",
  input: windowInput,
  output: windowView,
  run: async (input, session, host) => tickAndShow(session, await useRunningWindow(session, input), host),
});

export const windowEvidence = defineOperation({
  name: "window.evidence",
  summary: "Have Pawl verify one duty instance now. It assigns the class and the result itself.",
  authority: "caller",
  input: evidenceInput,
  output: windowView.extend({ instance: windowView.shape.instances.element }),
  async run(input, session, host) {
    const site = await useRunningWindow(session, input);
    const id = await submitEvidence({ session, site, host, signal: new AbortController().signal }, input);
    const view = await tickAndShow(session, site, host);
    return {
      ...view,
      instance: windowView.shape.instances.element.parse(view.instances.find((each) => each.id === id)),
    };
  },
});

export const windowTransition = defineOperation({
  name: "window.transition",
  summary: "Ask for one transition of a window's life cycle. Its gate decides.",
  authority: "operator",
  input: transitionInput,
  output: windowView,
  async run({ to, admissionDigest, ...input }, session, host) {
    const site = await useRunningWindow(session, input);
    try {
      if (to === "pre_start_gate" && loadWindow(site).state === "idle") await beginWindow(site);
      else await betweenTicks(site, () => moveWindow(site, to, admissionDigest));
    } finally {
      await deliverNews(session, site, host);
    }
    return showWindow(site);
  },
});

export const windowWaiver = defineOperation({
  name: "window.waiver",
  summary: "Draw up a waiver of duties that are not core, or approve one by its digest.",
  authority: "operator",
  input: waiverInput,
  output: requestOutput,
  run: (input, session, host) =>
    takeRequest({ session, host, kind: "waiver" }, input, (site, window, reason) => {
      const { instances = [], permit = "phase-transition", expiresIn } = input;
      if (instances.length === 0)
        throw new InputError({
          message: "The waiver names no duty instance.",
          fix: "Name each one by its id.",
        });
      return requestWaiver(site, window, { instances, reason, permit, expiresIn });
    }),
});

export const windowRollback = defineOperation({
  name: "window.rollback",
  summary: "Draw up a rollback, which hands a window's duties back to you, or approve one by its digest.",
  authority: "operator",
  input: rollbackInput,
  output: requestOutput,
  run: (input, session, host) =>
    takeRequest({ session, host, kind: "rollback" }, input, (site, window, reason) =>
      makeRequest(site, window, {
        terms: { kind: "rollback" },
        reason,
        question: `Roll window ${window.id} back?`,
        detail: window.charter.duties.map(({ statement }) => `Yours from then on: ${statement}`),
        effect: "Pawl stops performing its duties, and keeps its ledger",
      }),
    ),
});

export const windowReenable = defineOperation({
  name: "window.reenable",
  summary: "Enable a rolled-back window again, on an account of its repair and a green dry run.",
  authority: "operator",
  input: reenableInput.extend({ drive: z.boolean().default(true) }),
  output: windowView,
  async run({ repair, drive, ...input }, session, host) {
    const site = await useRunningWindow(session, input);
    await reenableWindow(session, site, repair, new AbortController().signal);
    if (drive) await ensureDriver(session, site);
    return tickAndShow(session, site, host);
  },
});

export const windowClose = defineOperation({
  name: "window.close",
  summary:
    "Close a window if every duty is proved. It can end the period early, or abandon the window as failed.",
  authority: "operator",
  input: closeInput,
  output: windowView,
  async run({ early, abandon, ...input }, session, host) {
    if (early || abandon !== undefined) refuseIfAmbiguous(session.journal, input.window);
    const site = await (abandon === undefined ? useRunningWindow : useAnyWindow)(session, input);
    await betweenTicks(site, async (window) => {
      if (abandon !== undefined) return abandonWindow(site, abandon);
      if (!isClosed(window.state)) refuseUnlessLive(window);
      if (early) shortenWindow(site, "The operator asked.");
    });
    const view = await tickAndShow(session, site, host);
    const isEarly = view.state.startsWith("active_");
    return isEarly
      ? { ...view, next: `Its period is not over. To end it now: pawl window close ${view.id} --early` }
      : view;
  },
});
