import { InputError } from "../../core/errors.ts";
import type { Repository } from "../../git/repository.ts";
import type { NewTask } from "../../queues/add-task.ts";
import { overrideConfig } from "../options.ts";
import { chooseChecks } from "../preflight/choose-checks.ts";
import { confirmGit } from "../preflight/choose-target.ts";
import { vetBudget } from "../preflight/vet-budget.ts";
import { chooseLanding } from "../pulls/choose-landing.ts";
import type { Choices } from "../runs/settings.ts";
import { chooseCrew } from "../workers/choose-crew.ts";
import type { Queue } from "./open-queue.ts";
import type { TickFlags } from "./tick-flags.ts";

export interface ClearedQueue {
  target: string;
  choices: Choices;
  warnings: string[];
}

/** Settles what a queue's tasks run with, and refuses what cannot run. It changes nothing. */
export async function clearQueue(
  repository: Repository,
  queue: Queue,
  flags: TickFlags,
): Promise<ClearedQueue> {
  const config = overrideConfig(queue.config, flags);
  const crew = await chooseCrew(repository, config, flags, []);
  const warnings = vetBudget(config, crew.all);
  const { target, pull, warnings: landingWarnings } = await chooseLanding(repository, config, flags);
  const [commands] = await Promise.all([chooseChecks(repository, config, target), confirmGit(repository)]);
  const holds = config.land !== true;
  return {
    target,
    warnings: [...warnings, ...landingWarnings],
    choices: { config, crew, commands, holds, pull, endsOnRefusal: true, confirmsActions: true },
  };
}

/** An empty list of checks, from the config or from `--no-checks`, is the operator's consent. */
export function refuseUnchecked(
  { config, commands }: Choices,
  { checks = [], product }: Pick<NewTask, "checks" | "product">,
): void {
  const hasCheck = checks.length + (commands?.checks.length ?? 0) > 0;
  if (hasCheck || config.checks !== undefined || product === "report") return;
  throw new InputError({
    message:
      "There is no check: the task has none, and no test command was found. Pawl would have only the agent's word.",
    fix: 'Set `checks` for the queue, pass --check "COMMAND", or pass --no-checks to accept unverified work.',
  });
}
