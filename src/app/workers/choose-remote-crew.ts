import { moduleLoaderCommand } from "../../agents/module-loader.ts";
import { AGENT_NAMES, vetAgent } from "../../agents/registry.ts";
import type { AgentChoice } from "../../agents/types.ts";
import type { Config } from "../../config/config-schema.ts";
import type { TaskSpec } from "../../core/contract.ts";
import { InputError } from "../../core/errors.ts";
import { refuseSecretsIn } from "../../queues/stored-commands.ts";
import { describeAbsence } from "../../remote/describe-absence.ts";
import type { Link } from "../../remote/link.ts";
import { askWhoServes, isServed } from "../../remote/roster.ts";
import { requirePeers } from "../../remote/temporal/sdk.ts";
import { type AgentFlags, assembleCrew, type Crew } from "../preflight/choose-agents.ts";

/** The coordinator needs no agent and no sandbox. What a worker lacks, that worker reports. */
export async function chooseRemoteCrew(
  link: Link,
  config: Config,
  flags: AgentFlags,
  specs: TaskSpec[],
): Promise<Crew> {
  requirePeers(["@temporalio/client"]);
  const agent = config.agent ?? (await findCommonAgent(link));
  const crew = assembleCrew({ ...config, agent }, flags, specs, vetAgent);
  if (crew.all.some(({ command }) => command?.startsWith(moduleLoaderCommand()))) {
    throw new InputError({
      message: "An agent { module } is a file on this machine, so workers cannot run it.",
      fix: "Pass a { command } that every worker has, or run without Temporal.",
    });
  }
  refuseSecretsIn([
    ...crew.all.flatMap(({ command, args = [] }) => [command, ...args]),
    ...specs.flatMap(({ contract }) => contract.checks.map(({ command }) => command)),
    ...(config.checks ?? []),
    config.setup,
  ]);
  return { ...crew, confinements: new Map(), link };
}

/** The most preferred agent that every worker has. */
async function findCommonAgent(link: Link): Promise<AgentChoice> {
  const { label } = link;
  const workers = (await askWhoServes(link, { insists: true })).filter((worker) => isServed([worker], label));
  const name = AGENT_NAMES.find((each) => workers.every(({ agents }) => agents.includes(each)));
  if (workers.length > 0 && name !== undefined) return { name };
  throw new InputError({
    message:
      workers.length === 0
        ? `No agent is named, and there is no worker to ask. ${describeAbsence(link, label)}`
        : "No agent is named, and there is none that every worker has installed.",
    fix: "Name the agent with --agent or --agent-command.",
  });
}
