import * as z from "zod";
import type { Session } from "../../app/session.ts";
import { type Caller, openAuthority } from "../../app/windows/open-authority.ts";
import { readChain, withChain } from "../../windows/enforcement/audit-chain.ts";
import type { Plane } from "../../windows/enforcement/enforcement.ts";
import { graduate, recordShadow, switchMode } from "../../windows/enforcement/graduate.ts";
import { settleStanding } from "../../windows/enforcement/standing.ts";
import { isLive } from "../../windows/ledger/window.ts";
import { listOpenWindows } from "../../windows/store/window-queries.ts";
import { defineOperation } from "../operation.ts";
import { auditView, enforcementView, reportView, viewEnforcement } from "../views/enforcement-view.ts";
import { callerInput } from "./window-inputs.ts";

// Every input is strict: a caller who sends counts, verdicts or a report of their own is refused.

async function openPlane(session: Session, caller: Caller): Promise<Plane> {
  await openAuthority(session, caller);
  return { journal: session.createJournal(), places: session.places };
}

function viewNow(plane: Plane): z.output<typeof enforcementView> {
  return viewEnforcement(
    plane,
    withChain(plane, () => settleStanding(plane, Date.now())),
  );
}

export const showEnforcement = defineOperation({
  name: "window.enforcement",
  summary: "Show the enforcement mode, and what graduation still lacks.",
  authority: "anyone",
  readOnly: true,
  input: callerInput,
  output: enforcementView,
  async run(caller, session) {
    await openAuthority(session, caller);
    return viewNow(session);
  },
});

export const showAudit = defineOperation({
  name: "window.enforcement.audit",
  summary: "Verify the shadow audit's chain, and list its entries.",
  authority: "anyone",
  readOnly: true,
  input: callerInput,
  output: auditView,
  async run(caller, session) {
    await openAuthority(session, caller);
    const { entries = [], fault } = readChain(session);
    return { fault, entries };
  },
});

export const recordShadowReport = defineOperation({
  name: "window.enforcement.record-shadow",
  summary: "Derive a graduation report from the stored ledger and the shadow audit.",
  authority: "caller",
  input: callerInput,
  output: reportView,
  async run(caller, session) {
    const { digest, lifeCycles, rows } = recordShadow(await openPlane(session, caller), Date.now());
    return { digest, lifeCycles, rows };
  },
});

export const graduateEnforcement = defineOperation({
  name: "window.enforcement.graduate",
  summary: "Go from dry-run to enforced, on a recorded report that the evidence still bears out.",
  authority: "operator",
  input: callerInput.extend({ report: z.string().max(64).optional() }),
  output: enforcementView,
  async run(input, session) {
    const plane = await openPlane(session, input);
    graduate(plane, input.report, Date.now());
    return viewNow(plane);
  },
});

export const switchEnforcementOff = defineOperation({
  name: "window.enforcement.off",
  summary: "Turn windows off, so that they neither tick nor block.",
  authority: "operator",
  input: callerInput,
  output: enforcementView,
  async run(caller, session, { notify }) {
    const plane = await openPlane(session, caller);
    switchMode(plane, "off", Date.now());
    for (const { id } of listOpenWindows(plane.journal).filter(({ state }) => isLive(state)))
      notify(`Window ${id} is open. Its duties are no longer performed, and stay unproved.`);
    return viewNow(plane);
  },
});

export const startDryRun = defineOperation({
  name: "window.enforcement.dry-run",
  summary: "Start a new dry run of 14 days, with an empty shadow audit.",
  authority: "operator",
  input: callerInput,
  output: enforcementView,
  async run(caller, session) {
    const plane = await openPlane(session, caller);
    switchMode(plane, "dry-run", Date.now());
    return viewNow(plane);
  },
});
