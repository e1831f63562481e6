import * as z from "zod";
import type { Host } from "../../app/host.ts";
import type { Session } from "../../app/session.ts";
import { deliverNews } from "../../app/windows/drive-window.ts";
import { type Component, openAuthority } from "../../app/windows/open-authority.ts";
import { type OpenLivenessSite, withStarter } from "../../app/windows/open-liveness-site.ts";
import { readCadence } from "../../windows/cadence/cadence-store.ts";
import { tickCadence } from "../../windows/cadence/tick-cadence.ts";
import type { LivenessRecord } from "../../windows/liveness/liveness-record.ts";
import {
  findLiveness,
  refuseIfFrozen,
  refuseOtherBinding,
  registerRun,
} from "../../windows/liveness/register-run.ts";
import { auditChain } from "../../windows/liveness/sample-chain.ts";
import { advanceWork, tickLiveness } from "../../windows/liveness/tick-liveness.ts";
import { identifyMachine } from "../../windows/machine.ts";
import { refuseIfOff } from "../../windows/steer-window.ts";
import { defineOperation } from "../operation.ts";
import { cadenceView, livenessView, receiptView, viewCadence, viewLiveness } from "../views/liveness-view.ts";
import { name } from "./authority-inputs.ts";
import { refuseStranger, useWindow } from "./use-window.ts";
import { text, windowInput } from "./window-inputs.ts";

/** Identities only. The schema is strict, so a predicate, a time or a receipt's facts are refused. */
const boundInput = windowInput.extend({
  topic: name.optional(),
  run: text.optional(),
  lifecycleRun: text.optional(),
  executor: text.optional(),
});

type BoundInput = z.output<typeof boundInput>;

/** Refuses a foreign caller, then a component that is off, then a window that does not exist. */
async function useSite(
  session: Session,
  input: BoundInput,
  ...needs: Component[]
): Promise<OpenLivenessSite> {
  await refuseStranger(session, input);
  await openAuthority(session, {}, "liveness", ...needs);
  return withStarter(session, await useWindow(session, input));
}

async function useRun(
  session: Session,
  input: BoundInput,
  ...needs: Component[]
): Promise<{ site: OpenLivenessSite; record: LivenessRecord }> {
  const site = await useSite(session, input, ...needs);
  const record = findLiveness(site, site.window);
  refuseOtherBinding(record, input);
  return { site, record };
}

/** No driver or scheduler may be there to send what the tick has to say. */
async function tickAndTell(
  session: Session,
  site: OpenLivenessSite,
  host: Host,
  tick: typeof tickLiveness,
): Promise<LivenessRecord> {
  refuseIfOff(site);
  const record = await tick(site);
  await deliverNews(session, site, host);
  return record;
}

export const livenessRegister = defineOperation({
  name: "window.liveness.register",
  summary: "Bind a window to its topic, run, life cycle and executor.",
  authority: "caller",
  input: boundInput,
  output: livenessView,
  async run(input, session) {
    const site = await useSite(session, input);
    return viewLiveness(site, registerRun(site, input));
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
    const { site, record } = await useRun(session, input);
    return viewLiveness(site, record);
  },
});

export const livenessTick = defineOperation({
  name: "window.liveness.tick",
  summary: "Read the five predicates again, store the sample and recover the run if that is due.",
  authority: "caller",
  input: boundInput,
  output: livenessView,
  async run(input, session, host) {
    const { site, record } = await useRun(session, input);
    refuseIfFrozen(record);
    return viewLiveness(site, await tickAndTell(session, site, host, tickLiveness));
  },
});

export const livenessAdvance = defineOperation({
  name: "window.liveness.advance",
  summary: "Mint a work receipt from an artifact of the bound run.",
  authority: "anyone",
  input: boundInput.extend({ artifact: text }),
  output: receiptView,
  async run(input, session) {
    const { site, record } = await useRun(session, input);
    return advanceWork(site, record, input.artifact);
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
    const { site, record } = await useRun(session, input);
    const faults = auditChain(site.journal, record, identifyMachine(site.places).publicKey);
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
    const { site, record } = await useRun(session, input, "cadence");
    return viewCadence(site, record);
  },
});

export const cadenceTick = defineOperation({
  name: "window.cadence.tick",
  summary: "Do one pass of the cadence, with any report or recovery that is due.",
  authority: "caller",
  input: boundInput,
  output: cadenceView,
  async run(input, session, host) {
    const { site, record } = await useRun(session, input, "cadence");
    // A liveness tick may have frozen the run, and left the cadence its last pass.
    if (readCadence(site.journal, record.window)?.isOver !== false) refuseIfFrozen(record);
    return viewCadence(site, await tickAndTell(session, site, host, tickCadence));
  },
});
