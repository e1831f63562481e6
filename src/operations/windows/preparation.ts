import { basename, extname, resolve } from "node:path";
import * as z from "zod";
import { runOptions } from "../../app/options.ts";
import { openAuthority } from "../../app/windows/open-authority.ts";
import { launchCarrier, runCarrier } from "../../app/windows/run-carrier.ts";
import { slugOf } from "../../core/names.ts";
import { isLocked } from "../../journal/lock.ts";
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
import { compilePackage, issueView, locateHistory, name, packageInput, text } from "./authority-inputs.ts";
import { listInput } from "./window-inputs.ts";

const topicInput = listInput.extend({ topic: name });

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
    const authority = await openAuthority(session, input, "preparation");
    const { digest, sources } = await compilePackage(session, input);
    const {
      topic = slugOf(basename(input.charter, extname(input.charter))),
      history,
      charter,
      plan,
      tenets,
      ...flags
    } = input;
    const locate = (path: string): string => resolve(session.folder, path);
    const paths = { charter: locate(charter), plan: plan && locate(plan), tenets: tenets?.map(locate) };
    session.createJournal();
    startCarrier(authority, {
      topic,
      package: { digest, sources },
      history: locateHistory(session, history),
      opening: { ...flags, ...paths },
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
    const authority = await openAuthority(session, input, "preparation");
    await runCarrier(session, authority, findCarrier(authority, input.topic), host);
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
  run: async (input, session) => viewCarrier(await openAuthority(session, input, "preparation"), input.topic),
});

export const preparationRecover = defineOperation({
  name: "window.preparation.recover",
  summary: "Mark an interrupted carrier as recovering, and start it again.",
  authority: "caller",
  input: topicInput,
  output: carrierView,
  async run(input, session) {
    const authority = await openAuthority(session, input, "preparation");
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
    const authority = await openAuthority(session, input, "preparation");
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
    const authority = await openAuthority(session, input, "preparation");
    terminalizeCarrier(authority, input.topic, input.reason);
    return viewCarrier(authority, input.topic);
  },
});
