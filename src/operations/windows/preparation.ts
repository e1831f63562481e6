import { basename, extname } from "node:path";
import * as z from "zod";
import { runOptions } from "../../app/options.ts";
import type { Session } from "../../app/session.ts";
import { type Caller, type OpenAuthority, openAuthority } from "../../app/windows/open-authority.ts";
import { launchCarrier, runCarrier, saveOpening } from "../../app/windows/run-carrier.ts";
import { slugOf } from "../../core/names.ts";
import { isLocked } from "../../journal/lock.ts";
import { packageOf } from "../../windows/admission/admission-record.ts";
import type { Authority } from "../../windows/authority.ts";
import { CARRIER_STATES, type Carrier, isCarrying } from "../../windows/preparation/carrier-record.ts";
import {
  carrierLockFile,
  findCarrier,
  isRunActive,
  promoteCarrier,
  recoverCarrier,
  startCarrier,
  terminalizeCarrier,
} from "../../windows/preparation/steer-carrier.ts";
import { defineOperation } from "../operation.ts";
import { issueView, locateHistory, name, openPackage, packageInput } from "./authority-inputs.ts";
import { windowOpen } from "./start-window.ts";
import { refuseStranger } from "./use-window.ts";
import { callerInput, text } from "./window-inputs.ts";

const topicInput = callerInput.extend({ topic: name });

const carrierView = z.object({
  topic: z.string(),
  /** `interrupted`: it has not ended, and no process is carrying it. */
  state: z.enum([...CARRIER_STATES, "interrupted"]),
  reason: z.string().optional(),
  runActive: z.boolean(),
  digest: z.string(),
  window: z.string().optional(),
  startedAt: z.number(),
  expiresAt: z.number(),
  continuations: z.number(),
  mostContinuations: z.number(),
  fault: z.string().optional(),
  checklist: z.array(issueView),
});

export type CarrierView = z.output<typeof carrierView>;

async function usePreparation(session: Session, caller: Caller): Promise<OpenAuthority> {
  await refuseStranger(session, caller);
  return openAuthority(session, {}, "preparation");
}

function viewCarrier(authority: Authority, topic: string): CarrierView {
  // The lock first: a carrier writes its ending before it lets go.
  const isHeld = isLocked(carrierLockFile(authority.places, topic));
  const carrier: Carrier = findCarrier(authority, topic);
  const state = isCarrying(carrier) && !isHeld ? "interrupted" : carrier.state;
  return carrierView.parse({
    ...carrier,
    state,
    digest: carrier.package.digest,
    runActive: isRunActive(authority, carrier),
  });
}

export const preparationStart = defineOperation({
  name: "window.preparation.start",
  summary: "Start a bounded carrier that works off a charter's admission checklist, with its run inactive.",
  authority: "caller",
  input: packageInput.extend({
    ...runOptions.omit({ plan: true }).shape,
    topic: name.optional(),
    history: text.optional(),
  }),
  output: carrierView,
  async run(input, session) {
    const { authority, charter, request } = await openPackage(session, input, "preparation");
    const { topic = slugOf(basename(request.file, extname(request.file))), history, ...flags } = input;
    const charge = {
      topic,
      package: packageOf(charter),
      history: locateHistory(session, history),
    };
    session.createJournal().transaction(() => {
      startCarrier(authority, charge);
      saveOpening(session.places, topic, {
        ...flags,
        charter: request.file,
        plan: request.plan,
        tenets: request.tenets,
      });
    });
    await launchCarrier(session, topic);
    return viewCarrier(authority, topic);
  },
});

export const preparationCarry = defineOperation({
  name: "window.preparation.carry",
  summary: "Be the process of a carrier that has been started.",
  authority: "caller",
  lasting: "work",
  input: topicInput,
  output: carrierView,
  async run(input, session, host) {
    const authority = await usePreparation(session, input);
    const { topic, package: approved } = findCarrier(authority, input.topic);
    await runCarrier(session, authority, {
      topic,
      host,
      async open(own, opening) {
        // Opening approves what it compiles, and the same words can name other commands and files by now.
        const { charter } = await openPackage(own, opening);
        if (charter.digest !== approved.digest)
          throw new Error("The charter no longer compiles to what was approved. Prepare it again.");
        return windowOpen.run({ ...opening, drive: true }, own, host);
      },
    });
    return viewCarrier(authority, input.topic);
  },
});

export const preparationStatus = defineOperation({
  name: "window.preparation.status",
  summary: "Read a carrier's checklist and bounds.",
  authority: "anyone",
  readOnly: true,
  input: topicInput,
  output: carrierView,
  run: async (input, session) => viewCarrier(await usePreparation(session, input), input.topic),
});

export const preparationRecover = defineOperation({
  name: "window.preparation.recover",
  summary: "Mark an interrupted carrier as recovering, and start it again.",
  authority: "caller",
  input: topicInput,
  output: carrierView,
  async run(input, session) {
    const authority = await usePreparation(session, input);
    recoverCarrier(authority, input.topic);
    await launchCarrier(session, input.topic);
    return viewCarrier(authority, input.topic);
  },
});

export const preparationPromote = defineOperation({
  name: "window.preparation.promote",
  summary: "Retire a carrier whose run is already active.",
  authority: "caller",
  input: topicInput,
  output: carrierView,
  async run(input, session) {
    const authority = await usePreparation(session, input);
    promoteCarrier(authority, input.topic);
    return viewCarrier(authority, input.topic);
  },
});

export const preparationTerminalize = defineOperation({
  name: "window.preparation.terminalize",
  summary: "Stop a carrier whose run is not active.",
  authority: "caller",
  input: topicInput.extend({ reason: text.default("The operator stopped it.") }),
  output: carrierView,
  async run(input, session) {
    const authority = await usePreparation(session, input);
    terminalizeCarrier(authority, input.topic, input.reason);
    return viewCarrier(authority, input.topic);
  },
});
