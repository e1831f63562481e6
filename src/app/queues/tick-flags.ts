import { resolve } from "node:path";
import { refuseSecretsIn } from "../../queues/stored-commands.ts";
import { layOver, type RunOptions } from "../options.ts";
import type { QueueChoice } from "./open-queue.ts";

/** What a tick takes from the command line. */
export type TickFlags = Partial<RunOptions> & Pick<QueueChoice, "config">;

const AGENT_FLAGS = ["agent", "agentCommand", "agentFormat", "agentArg", "model", "unconfined"] as const;

export function refuseSecretFlags(flags: TickFlags): void {
  const { agentCommand, reviewerCommand, setup, agentArg = [], check = [] } = flags;
  refuseSecretsIn([agentCommand, reviewerCommand, setup, ...agentArg, ...check]);
}

/** A later tick keeps the checks, the agent and the settings file that a task began under, unless it names others. */
export function mergeTickFlags(earlier: TickFlags, given: TickFlags, folder: string): TickFlags {
  const kept = { ...earlier };
  if (given.agent ?? given.agentCommand) for (const flag of AGENT_FLAGS) delete kept[flag];
  if (given.check !== undefined || given.checks === false) {
    delete kept.check;
    delete kept.checks;
  }
  return layOver<TickFlags>(kept, {
    ...given,
    // True only says that --no-checks is absent.
    checks: given.checks === false ? false : undefined,
    config: given.config && resolve(folder, given.config),
    wait: undefined,
    // These go into the journal, and a notify command may hold a secret.
    notify: undefined,
    notifyCommand: undefined,
  });
}
