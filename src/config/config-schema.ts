import * as z from "zod";
import { jobsSchema, usdSchema } from "./amount-schemas.ts";
import { confirmSchema } from "./confirm-config.ts";
import { durationSchema } from "./duration-schema.ts";
import { githubKeys } from "./github-schema.ts";
import { listOf } from "./list-of.ts";
import { queueKeys, queueNameSchema } from "./queue-schema.ts";
import { routingSchema } from "./routing-schema.ts";
import { setting } from "./setting.ts";
import { sinksSchema } from "./sink-schema.ts";
import { temporalSchema } from "./temporal-schema.ts";
import { text } from "./text-schema.ts";
import { windowsSchema } from "./window-schema.ts";

// YAML reads the commands `true` and `false` as booleans.
const command = z.preprocess((value) => (typeof value === "boolean" ? String(value) : value), text);

const agent = z.preprocess(
  (value) => (typeof value === "string" ? { name: value } : value),
  z.strictObject({
    name: text
      .default("command")
      .describe("`claude`, `codex`, `cursor`, `gemini`, `opencode`, `copilot`, `acp` or `command`."),
    command: setting(command, "For `command` and `acp`: what runs under `sh -c`.", {
      flags: ["--agent-command"],
    }),
    format: setting(text, "For `command`: `text`, or the agent whose stream it prints.", {
      default: "text",
      flags: ["--agent-format"],
    }),
    model: setting(text, "The model. A task's own `Model` field overrides it.", { flags: ["--model"] }),
    args: setting(z.array(z.coerce.string()), "Extra arguments.", { flags: ["--agent-arg"] }),
  }),
);

const usdPerMillion = z.number().nonnegative();

const price = z.strictObject({
  input: usdPerMillion.describe("US dollars for a million input tokens."),
  cachedInput: setting(usdPerMillion, "The same for cached input. By default, `input`."),
  output: usdPerMillion.describe("The same for output."),
});

const budget = z.strictObject({
  task: setting(usdSchema, "For each task, reviews included.", { flags: ["--task-budget"] }),
  run: setting(usdSchema, "For the run.", { flags: ["--budget"] }),
  day: setting(usdSchema, "For this repository since local midnight.", { flags: ["--day-budget"] }),
});

const settingsSchema = z.strictObject({
  agent: setting(agent, "Who works, as a name or a map. By default, the first agent that is installed.", {
    flags: ["--agent"],
    page: "agents.md",
  }),
  fallback: setting(listOf(agent), "Agents that take over at a limit, and redo a failing task.", {
    flags: ["--fallback"],
    page: "agents.md#limits-and-fallback",
  }),
  reviewer: setting(agent, "Who reviews. By default the agent, unless it is a command.", {
    flags: ["--reviewer", "--reviewer-command"],
  }),
  review: setting(z.enum(["auto", "always", "never"]), "When the reviewer is asked.", {
    default: "auto",
    flags: ["--review"],
    page: "agents.md#the-reviewer",
  }),
  jobs: setting(jobsSchema, "Agents at work at once. With workers, the default is as many as they offer.", {
    default: 4,
    flags: ["--jobs"],
  }),
  onto: setting(text, "The branch to land on. By default, the current one.", { flags: ["--onto"] }),
  checks: setting(
    listOf(command),
    "Commands that every tree must pass to land; run at the root. By default, detected.",
    { flags: ["--check", "--no-checks"], page: "repositories.md#detection" },
  ),
  setup: setting(command, "Prepares a workspace; run at the root. By default, detected from the lockfiles.", {
    flags: ["--setup"],
  }),
  copy: setting(listOf(text), "Untracked files, folders or globs that workspaces get, from the root.", {
    flags: ["--copy"],
  }),
  protect: setting(listOf(text), "Files, folders or globs. A task that changes one is sent back."),
  idleTimeout: setting(durationSchema, "Stops an agent that shows no progress outside a tool call.", {
    default: "15m",
    flags: ["--idle-timeout"],
  }),
  timeout: setting(durationSchema, "Stops an attempt.", { default: "60m", flags: ["--timeout"] }),
  grace: setting(durationSchema, "How long an agent may linger after its result.", {
    default: "30s",
    flags: ["--grace"],
  }),
  checkTimeout: setting(durationSchema, "Stops a check, a setup or a hook.", {
    default: "20m",
    flags: ["--check-timeout"],
  }),
  budget: setting(budget, "Limits on spending, in US dollars.", { page: "configuration.md#budgets" }),
  prices: setting(
    z.record(z.string(), price),
    "For agents that report tokens but no cost: by model, else by agent, else by format.",
    { page: "configuration.md#cost" },
  ),
  confirm: setting(
    confirmSchema,
    "Gates for sensitive actions and blocked checks. `true` or `false` stands for `enabled`.",
    { page: "gates.md#sensitive-actions" },
  ),
  confine: setting(
    z.enum(["agents", "all", "none"]),
    "What runs in a sandbox. `all` adds setup, checks and agent commands, and needs bubblewrap.",
    { default: "agents", flags: ["--unconfined"], page: "agents.md#confinement" },
  ),
  routing: setting(routingSchema, "Your own phrases for chat messages, beside the built-in ones.", {
    page: "conversation.md#your-own-phrases",
  }),
  sinks: setting(sinksSchema, "Where notices can go, by name.", { page: "notifications.md#sinks" }),
  notify: setting(listOf(text), "The sinks that are told of every run and queue task.", {
    flags: ["--notify"],
  }),
  progressEvery: setting(durationSchema, "The least time between two notices of routine progress.", {
    default: "30m",
  }),
  temporal: setting(
    temporalSchema,
    "Puts agents and checks on workers. An address or `false` stands for `address`.",
    { page: "workers.md#settings" },
  ),
});

export const queueSchema = settingsSchema.extend(queueKeys);

export const configSchema = settingsSchema.extend({
  queues: setting(
    z.record(queueNameSchema, queueSchema.default({})),
    "Settings for each queue, by name, over those of the repository.",
    { page: "queues.md#settings" },
  ),
  defaultQueue: setting(queueNameSchema, "The queue that commands mean when they name none.", {
    default: "default",
    flags: ["--queue"],
  }),
  windows: setting(windowsSchema, "Admission, preparation, liveness and cadence of windows.", {
    page: "liveness.md",
  }),
  ...githubKeys,
});

export type QueueConfig = z.output<typeof queueSchema>;
export type Config = z.output<typeof configSchema>;

/** US dollars for a million tokens. */
export type Price = z.output<typeof price>;
