import * as z from "zod";
import { SECOND } from "../core/duration.ts";
import { durationSchema } from "./duration-schema.ts";
import { setting } from "./setting.ts";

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

const addressOrFalse = z.union(
  [z.literal(false), addressSchema],
  "expected HOST:PORT with no scheme, or false",
);
const silence = durationSchema.refine((value) => value >= SHORTEST_SILENCE_MS, "expected at least 3s");

export const temporalSchema = z.preprocess(
  (value) => (typeof value === "string" || value === false ? { address: value } : value),
  z.strictObject({
    address: setting(addressOrFalse, "The server, as `HOST:PORT`. Without it, work stays on this machine.", {
      flags: ["--temporal"],
    }),
    namespace: setting(nameSchema, "By default `TEMPORAL_NAMESPACE`, else `default`."),
    taskQueue: setting(
      nameSchema,
      "The same on both sides. By default, `pawl-` and the last part of the remote's URL.",
      { flags: ["--task-queue"] },
    ),
    remote: setting(remoteSchema, "The git remote that code travels through.", {
      default: "origin",
      flags: ["--git-remote"],
    }),
    label: setting(labelSchema, "The workers' label, for work that names none of its own.", {
      flags: ["--label"],
    }),
    lostAfter: setting(silence, "How long a worker may be silent before it is given up; at least `3s`.", {
      default: "2m",
    }),
  }),
);

export type TemporalConfig = z.output<typeof temporalSchema>;
