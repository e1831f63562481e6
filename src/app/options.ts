import * as z from "zod";
import type { AgentChoice } from "../agents/types.ts";
import { jobsSchema, usdSchema } from "../config/amount-schemas.ts";
import type { Config } from "../config/config-schema.ts";
import { durationSchema } from "../config/duration-schema.ts";
import { foldWord } from "../config/fold-word.ts";
import { addressSchema, labelSchema, nameSchema, remoteSchema } from "../config/temporal-schema.ts";
import { text } from "../config/text-schema.ts";
import { InputError } from "../core/errors.ts";

export const agentOptions = z.object({
  agent: text.optional(),
  agentCommand: text.optional(),
  agentFormat: text.optional(),
  agentArg: z.array(z.string()).optional(),
  model: text.optional(),
  unconfined: z.boolean().optional(),
  idleTimeout: durationSchema.optional(),
  timeout: durationSchema.optional(),
  grace: durationSchema.optional(),
});

export const checkOptions = z.object({
  check: z.array(text).optional(),
  /** False for `--no-checks`. */
  checks: z.boolean().default(true),
  setup: text.optional(),
  onto: text.optional(),
  land: z.preprocess(foldWord, z.enum(["pr", "local"])).optional(),
});

export const selectionOptions = z.object({
  plan: text,
  only: z.array(text).optional(),
  from: text.optional(),
  optional: z.boolean().optional(),
});

export const notifyOptions = z.object({ notify: z.array(text).optional(), notifyCommand: text.optional() });

export const linkOptions = z.object({
  temporal: addressSchema.optional(),
  taskQueue: nameSchema.optional(),
  gitRemote: remoteSchema.optional(),
});

export const runOptions = z.object({
  ...linkOptions.shape,
  label: labelSchema.optional(),
  ...notifyOptions.shape,
  ...selectionOptions.shape,
  ...agentOptions.shape,
  ...checkOptions.shape,
  fallback: z.array(text).optional(),
  reviewer: text.optional(),
  reviewerCommand: text.optional(),
  review: z.enum(["auto", "always", "never"]).optional(),
  jobs: jobsSchema.optional(),
  copy: z.array(text).optional(),
  checkTimeout: durationSchema.optional(),
  budget: usdSchema.optional(),
  taskBudget: usdSchema.optional(),
  dayBudget: usdSchema.optional(),
  hold: z.boolean().optional(),
  /** False for `--no-wait`. */
  wait: z.boolean().optional(),
  tick: z.boolean().optional(),
});

export type SelectionOptions = z.output<typeof selectionOptions>;
export type RunOptions = z.output<typeof runOptions>;

/** The config as it is with the flags laid over it. */
export function overrideConfig(config: Config, options: Partial<RunOptions>): Config {
  if (options.checks === false && options.check !== undefined) {
    throw new InputError({
      message: "--check and --no-checks contradict each other.",
      fix: "Pass one of them.",
    });
  }
  const { review, jobs, onto, setup, idleTimeout, timeout, grace, checkTimeout } = options;
  const flagged: Config = {
    ...{ review, jobs, onto, setup, idleTimeout, timeout, grace, checkTimeout },
    agent: agentOf(config, options),
    fallback: options.fallback?.map((name) => ({ name })),
    reviewer: choiceOf(options.reviewer, options.reviewerCommand),
    checks: options.checks === false ? [] : options.check,
    copy: [...(config.copy ?? []), ...(options.copy ?? [])],
    budget: layOver(config.budget ?? {}, {
      run: options.budget,
      task: options.taskBudget,
      day: options.dayBudget,
    }),
    land: options.land === "local" ? true : options.land,
    confine: options.unconfined ? "none" : undefined,
    temporal: overrideTemporal(config, options),
  };
  return layOver(config, flagged);
}

/** Undefined when neither says anything, so that the settings of a run on one machine stay as they are. */
function overrideTemporal({ temporal }: Config, options: Partial<RunOptions>): Config["temporal"] {
  const { temporal: address, taskQueue, gitRemote: remote, label } = options;
  const merged = layOver(temporal ?? {}, { address, taskQueue, remote, label });
  if (!merged.address && (taskQueue ?? remote ?? label) !== undefined) {
    throw new InputError({
      message: "--label, --task-queue and --git-remote concern workers, and no Temporal server is named.",
      fix: "Add --temporal ADDRESS.",
    });
  }
  return Object.keys(merged).length === 0 ? undefined : merged;
}

export function layOver<T extends object>(below: T, above: T): T {
  return {
    ...below,
    ...Object.fromEntries(Object.entries(above).filter(([, value]) => value !== undefined)),
  };
}

function choiceOf(name: string | undefined, command: string | undefined): AgentChoice | undefined {
  return name === undefined && command === undefined ? undefined : { name: name ?? "command", command };
}

function agentOf(
  config: Config,
  { agent, agentCommand, agentFormat }: Partial<RunOptions>,
): AgentChoice | undefined {
  const flagged = choiceOf(agent, agentCommand);
  // The config's model and arguments belong to the config's agent.
  const isSame =
    flagged === undefined || (flagged.command === undefined && flagged.name === config.agent?.name);
  const choice = isSame ? config.agent : flagged;
  if (agentFormat === undefined) return choice;
  if (choice?.command !== undefined) return { ...choice, format: agentFormat };
  throw new InputError({
    message: "--agent-format describes an agent command, and there is none.",
    fix: "Add --agent-command CMD.",
  });
}
