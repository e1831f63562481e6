import * as z from "zod";
import type { Session } from "../../app/session.ts";
import { type Component, type OpenAuthority, openAuthority } from "../../app/windows/open-authority.ts";
import { openLivenessSite, registerWindow, tickAndTell } from "../../app/windows/watch-window.ts";
import { readCadence } from "../../windows/cadence/cadence-store.ts";
import { tickCadence } from "../../windows/cadence/tick-cadence.ts";
import type { LivenessRecord } from "../../windows/liveness/liveness-record.ts";
import { findLiveness, refuseIfFrozen, refuseOtherBinding } from "../../windows/liveness/register-run.ts";
import { auditChain } from "../../windows/liveness/sample-chain.ts";
import { advanceWork, tickLiveness } from "../../windows/liveness/tick-liveness.ts";
import { identifyMachine } from "../../windows/machine.ts";
import { findWindow } from "../../windows/store/window-queries.ts";
import { defineOperation } from "../operation.ts";
import { cadenceView, livenessView, receiptView, viewCadence, viewLiveness } from "../views/liveness-view.ts";
import { name, text } from "./authority-inputs.ts";
import { windowInput } from "./window-inputs.ts";

/** Identities only. The schema is strict, so a predicate, a time or a receipt's facts are refused. */
const boundInput = windowInput.extend({
  topic: name.optional(),
  run: text.optional(),
  lifecycleRun: text.optional(),
  executor: text.optional(),
});

async function openBound(
  session: Session,
  input: z.output<typeof boundInput>,
  ...needs: Component[]
): Promise<{ authority: OpenAuthority; record: LivenessRecord }> {
  const authority = await openAuthority(session, input, "liveness", ...needs);
  const record = findLiveness(authority, input.window && findWindow(authority.journal, input.window).id);
  refuseOtherBinding(record, input);
  return { authority, record };
}

export const livenessRegister = defineOperation({
  name: "window.liveness.register",
  summary: "Bind a window to its topic, run, life cycle and executor.",
  authority: "caller",
  input: boundInput,
  output: livenessView,
  async run(input, session) {
    const authority = await openAuthority(session, input, "liveness");
    const window = findWindow(authority.journal, input.window);
    return viewLiveness(authority, registerWindow(session, authority, window, input));
  },
});

export const livenessStatus = defineOperation({
  name: "window.liveness.status",
  summary: "Read a run's liveness, and its final snapshot if it has one.",
  authority: "anyone",
  readOnly: true,
  input: windowInput,
  output: livenessView,
  async run(input, session) {
    const { authority, record } = await openBound(session, input);
    return viewLiveness(authority, record);
  },
});

export const livenessTick = defineOperation({
  name: "window.liveness.tick",
  summary: "Read the five predicates again, store the sample and recover the run if that is due.",
  authority: "caller",
  input: boundInput,
  output: livenessView,
  async run(input, session) {
    const { authority, record } = await openBound(session, input);
    refuseIfFrozen(record);
    return viewLiveness(authority, await tickAndTell(session, authority, record, tickLiveness));
  },
});

export const livenessAdvance = defineOperation({
  name: "window.liveness.advance",
  summary: "Mint a work receipt from an artifact of the bound run.",
  authority: "anyone",
  input: boundInput.extend({ artifact: text }),
  output: receiptView,
  async run(input, session) {
    const { authority, record } = await openBound(session, input);
    return advanceWork(await openLivenessSite(session, authority, record), record, input.artifact);
  },
});

export const livenessAudit = defineOperation({
  name: "window.liveness.audit",
  summary: "Check a run's chain of samples, and its snapshot's signature.",
  authority: "anyone",
  readOnly: true,
  input: windowInput,
  output: z.object({ window: z.string(), samples: z.number(), faults: z.array(z.string()) }),
  async run(input, session) {
    const { authority, record } = await openBound(session, input);
    const faults = auditChain(authority.journal, record, identifyMachine(authority.places).publicKey);
    return { window: record.window, samples: record.counts.samples, faults };
  },
});

export const cadenceStatus = defineOperation({
  name: "window.cadence.status",
  summary: "Read a run's interval receipts, reports and recovery.",
  authority: "anyone",
  readOnly: true,
  input: windowInput,
  output: cadenceView,
  async run(input, session) {
    const { authority, record } = await openBound(session, input, "cadence");
    return viewCadence(authority, record);
  },
});

export const cadenceTick = defineOperation({
  name: "window.cadence.tick",
  summary: "Do one pass of the cadence, with any report or recovery that is due.",
  authority: "caller",
  input: boundInput,
  output: cadenceView,
  async run(input, session) {
    const { authority, record } = await openBound(session, input, "cadence");
    // A liveness tick may have frozen the run, and left the cadence its last pass.
    if (readCadence(authority.journal, record.window)?.isOver !== false) refuseIfFrozen(record);
    return viewCadence(authority, await tickAndTell(session, authority, record, tickCadence));
  },
});
