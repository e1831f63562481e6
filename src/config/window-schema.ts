import * as z from "zod";
import { durationSchema } from "./duration-schema.ts";
import { setting } from "./setting.ts";

const name = z.string().regex(/^[\w.-]{1,64}$/, "It must be 1 to 64 letters, digits, dots or dashes");

export const REAFFIRMATION_PHASES = ["start", "middle", "end"] as const;

const phases = z.array(z.enum(REAFFIRMATION_PHASES)).max(REAFFIRMATION_PHASES.length);

const admission = z.strictObject({
  observers: setting(z.int().min(0).max(16), "How many observers must have read the history.", {
    default: 0,
  }),
  reaffirmations: setting(phases, "The phases at which the tenets must be recited.", { default: [] }),
});

const preparation = z.strictObject({
  enabled: setting(z.boolean(), "Whether a preparation can be started.", { default: true }),
  limit: setting(durationSchema, "A preparation ends after this long.", { default: "4h" }),
  continuations: setting(z.int().min(1).max(1000), "And after this many calls of its agent.", {
    default: 40,
  }),
});

const liveness = z.strictObject({
  enabled: setting(z.boolean(), "Whether a window's run is watched.", { default: true }),
  sampleEvery: setting(durationSchema, "The time between samples.", { default: "30s" }),
  heartbeat: setting(durationSchema, "The greatest age of a heartbeat. A runner beats once a second.", {
    default: "90s",
  }),
  workEvery: setting(durationSchema, "The greatest age of the latest work receipt.", { default: "30m" }),
  recoveryLimit: setting(durationSchema, "A lapse that outlasts this fails the run.", { default: "15m" }),
  replenishAfter: setting(durationSchema, "This much unbroken health gives the recovery back.", {
    default: "30m",
  }),
});

const cadence = z.strictObject({
  enabled: setting(z.boolean(), "Whether receipts are awaited and reports are sent.", { default: true }),
  receiptEvery: setting(durationSchema, "Each interval of this length needs a work receipt.", {
    default: "30m",
  }),
  grace: setting(durationSchema, "How late a receipt may be; at most a quarter of `receiptEvery`.", {
    default: "5m",
  }),
  reportEvery: setting(durationSchema, "The time between reports.", { default: "3h" }),
});

/** The config's `windows`. src/windows/authority-settings.ts applies the defaults. */
export const windowsSchema = z.strictObject({
  agentId: setting(name, "Whose windows these are, unless a charter says.", { default: "pawl" }),
  scope: setting(name, "The scope of their proofs and requests, unless a charter says.", {
    default: "window-lifecycle",
  }),
  admission: setting(admission, "What the gate wants beside the operator's approval."),
  preparation: setting(preparation, "The agent that gathers what the gate wants."),
  liveness: setting(liveness, "When a window's run counts as well."),
  cadence: setting(cadence, "Work receipts and reports."),
});

export type WindowsConfig = z.output<typeof windowsSchema>;
