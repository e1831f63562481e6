import * as z from "zod";
import { durationSchema } from "./duration-schema.ts";

const name = z.string().regex(/^[\w.-]{1,64}$/, "It must be 1 to 64 letters, digits, dots or dashes");

export const REAFFIRMATION_PHASES = ["start", "middle", "end"] as const;

const admission = z.strictObject({
  observers: z.int().min(0).max(16),
  reaffirmations: z.array(z.enum(REAFFIRMATION_PHASES)).max(REAFFIRMATION_PHASES.length),
});

const preparation = z.strictObject({
  enabled: z.boolean(),
  limit: durationSchema,
  continuations: z.int().min(1).max(1000),
});

const liveness = z.strictObject({
  enabled: z.boolean(),
  sampleEvery: durationSchema,
  heartbeat: durationSchema,
  workEvery: durationSchema,
  recoveryLimit: durationSchema,
  replenishAfter: durationSchema,
});

const cadence = z.strictObject({
  enabled: z.boolean(),
  receiptEvery: durationSchema,
  grace: durationSchema,
  reportEvery: durationSchema,
});

/** The config's `windows`. The defaults are in src/windows/authority-settings.ts. */
export const windowsSchema = z
  .strictObject({
    agentId: name,
    scope: name,
    admission: admission.partial(),
    preparation: preparation.partial(),
    liveness: liveness.partial(),
    cadence: cadence.partial(),
  })
  .partial();

export type WindowsConfig = z.output<typeof windowsSchema>;
