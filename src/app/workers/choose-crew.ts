import type { Config } from "../../config/config-schema.ts";
import type { TaskSpec } from "../../core/contract.ts";
import type { Repository } from "../../git/repository.ts";
import { type AgentFlags, type Crew, chooseAgents } from "../preflight/choose-agents.ts";

/** The agents of a run, here or on the workers that the config names. */
export async function chooseCrew(
  repository: Repository,
  config: Config,
  flags: AgentFlags,
  specs: TaskSpec[],
): Promise<Crew> {
  if (!config.temporal?.address) return chooseAgents(config, flags, specs);
  const { chooseLink } = await import("../../remote/choose-link.ts");
  const { chooseRemoteCrew } = await import("./choose-remote-crew.ts");
  const link = await chooseLink(repository.git, config.temporal.address, config.temporal);
  return chooseRemoteCrew(link, config, flags, specs);
}
