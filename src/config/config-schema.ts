import * as z from "zod";
import { confirmSchema } from "./confirm-config.ts";
import { durationSchema } from "./duration-schema.ts";
import { githubKeys } from "./github-schema.ts";
import { queueKeys, queueNameSchema } from "./queue-schema.ts";
import { routingSchema } from "./routing-schema.ts";
import { sinksSchema } from "./sink-schema.ts";
import { temporalSchema } from "./temporal-schema.ts";
import { windowsSchema } from "./window-schema.ts";

export const MOST_JOBS = 64;

const text = z.string().trim().min(1);

/** One value where a list is expected reads as a list of one. */
export function listOf<T extends z.ZodType>(item: T): z.ZodType<z.output<T>[]> {
  return z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(item));
}

// YAML reads the commands `true` and `false` as booleans.
const command = z.preprocess((value) => (typeof value === "boolean" ? String(value) : value), text);

export { durationSchema };

export const jobsSchema = z.coerce.number().int().min(1).max(MOST_JOBS);
export const usdSchema = z.coerce.number().positive();

const agent = z.preprocess(
  (value) => (typeof value === "string" ? { name: value } : value),
  z.strictObject({
    name: text.default("command"),
    command: command.optional(),
    format: text.optional(),
    model: text.optional(),
    args: z.array(z.coerce.string()).optional(),
  }),
);

const price = z.strictObject({
  input: z.number().nonnegative(),
  cachedInput: z.number().nonnegative().optional(),
  output: z.number().nonnegative(),
});

const settingsSchema = z
  .strictObject({
    agent,
    fallback: listOf(agent),
    reviewer: agent,
    review: z.enum(["auto", "always", "never"]),
    jobs: jobsSchema,
    onto: text,
    checks: listOf(command),
    setup: command,
    copy: listOf(text),
    protect: listOf(text),
    idleTimeout: durationSchema,
    timeout: durationSchema,
    grace: durationSchema,
    checkTimeout: durationSchema,
    budget: z.strictObject({ task: usdSchema, run: usdSchema, day: usdSchema }).partial(),
    prices: z.record(z.string(), price),
    confirm: confirmSchema,
    confine: z.enum(["agents", "all", "none"]),
    routing: routingSchema,
    sinks: sinksSchema,
    notify: listOf(text),
    progressEvery: durationSchema,
    temporal: temporalSchema,
  })
  .partial();

export const queueSchema = settingsSchema.extend(queueKeys);

export const configSchema = settingsSchema.extend({
  queues: z.record(queueNameSchema, queueSchema.default({})).optional(),
  defaultQueue: queueNameSchema.optional(),
  windows: windowsSchema.optional(),
  ...githubKeys,
});

export type QueueConfig = z.output<typeof queueSchema>;
export type Config = z.output<typeof configSchema>;

/** US dollars for a million tokens. */
export type Price = z.output<typeof price>;
