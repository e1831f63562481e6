import * as z from "zod";
import { SECOND } from "../core/duration.ts";
import { durationSchema } from "./duration-schema.ts";

const SHORTEST_SILENCE_MS = 3 * SECOND;

const folded = z.string().normalize("NFKC").trim();

export const addressSchema = folded.regex(
  /^(\[[0-9a-f:.]+\]|[\w.-]{1,253})(:\d{1,5})?$/i,
  "expected HOST:PORT with no scheme, such as 127.0.0.1:7233",
);

/** Names a task queue, a namespace or a worker. */
export const nameSchema = folded.regex(
  /^[A-Za-z0-9][\w.-]{0,99}$/,
  "expected up to 100 letters, digits, dots, dashes and underscores",
);

export const labelSchema = nameSchema.toLowerCase();

export const remoteSchema = folded.regex(
  /^\w[\w./-]{0,99}$/,
  "expected the name of a git remote, such as origin",
);

/** The key `temporal`. A bare address stands for `address`, and `false` keeps the work on this machine. */
export const temporalSchema = z.preprocess(
  (value) => (typeof value === "string" || value === false ? { address: value } : value),
  z
    .strictObject({
      address: z.union([z.literal(false), addressSchema], "expected HOST:PORT with no scheme, or false"),
      namespace: nameSchema,
      taskQueue: nameSchema,
      remote: remoteSchema,
      label: labelSchema,
      lostAfter: durationSchema.refine((value) => value >= SHORTEST_SILENCE_MS, "expected at least 3s"),
    })
    .partial(),
);

export type TemporalConfig = z.output<typeof temporalSchema>;
