import { chooseConfinement } from "../../agents/confinement.ts";
import { resolveAgent } from "../../agents/registry.ts";
import type { AgentChoice, Confinement } from "../../agents/types.ts";
import type { Config } from "../../config/config-schema.ts";
import type { TaskSpec } from "../../core/contract.ts";
import { InputError } from "../../core/errors.ts";
import { agentFor } from "../../engine/decide/providers.ts";
import type { RunSettings } from "../../engine/run-context.ts";
import { sandboxAvailable } from "../../process/sandbox.ts";
import type { Link } from "../../remote/link.ts";
import type { RunOptions } from "../options.ts";

export interface Crew {
  agent: AgentChoice;
  fallbacks: AgentChoice[];
  review: RunSettings["review"];
  /** Every agent that the run may start. */
  all: AgentChoice[];
  /** By agent name. */
  confinements: Map<string, Confinement>;
  /** Present when they run on workers, each of which confines them as it can. */
  link?: Link;
}

export type AgentFlags = Pick<RunOptions, "model" | "agentArg">;
type Resolve = (choice: AgentChoice) => AgentChoice;

/** Settles who works, who reviews and how each is confined. Refuses what cannot run, before any money is spent. */
export async function chooseAgents(config: Config, options: AgentFlags, specs: TaskSpec[]): Promise<Crew> {
  const crew = assembleCrew({ ...config, agent: resolveAgent(config.agent) }, options, specs, resolveAgent);
  const confinements = new Map<string, Confinement>();
  for (const each of crew.all)
    if (!confinements.has(each.name)) confinements.set(each.name, await confine(each, config));
  return { ...crew, confinements };
}

export function assembleCrew(
  config: Config & { agent: AgentChoice },
  options: AgentFlags,
  specs: TaskSpec[],
  resolve: Resolve,
): Omit<Crew, "confinements"> {
  const chosen = resolve(config.agent);
  const agent = { ...chosen, model: options.model ?? chosen.model, args: options.agentArg ?? chosen.args };
  const fallbacks = (config.fallback ?? []).map(resolve);
  const review = chooseReviewer(config, agent, resolve);
  const byTask = specs.filter(({ contract }) => contract.agent !== undefined || contract.model !== undefined);
  const all = [
    agent,
    ...fallbacks,
    ...(review ? [review.agent] : []),
    ...byTask.map((spec) => resolveForTask(spec, agent, fallbacks, resolve)),
  ];
  return { agent, fallbacks, review, all };
}

/** The user's own command is not assumed to understand a review. */
function chooseReviewer(
  { review = "auto", reviewer }: Config,
  agent: AgentChoice,
  resolve: Resolve,
): RunSettings["review"] {
  if (review === "never" || (review === "auto" && reviewer === undefined && agent.name === "command"))
    return undefined;
  return { agent: reviewer === undefined ? agent : resolve(reviewer), when: review };
}

function resolveForTask(
  { id, contract }: TaskSpec,
  agent: AgentChoice,
  fallbacks: AgentChoice[],
  resolve: Resolve,
): AgentChoice {
  try {
    return resolve(agentFor(contract, { agent, fallbacks }));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(
      error.problems.map((problem) => ({ ...problem, message: `Task ${id}: ${problem.message}` })),
    );
  }
}

export async function requireSandbox({ confine }: Pick<Config, "confine">): Promise<void> {
  if (confine === "all" && !(await sandboxAvailable())) {
    throw new InputError({
      message: "`confine: all` needs bubblewrap, which does not work here.",
      fix: "Install it, or set `confine: agents`.",
    });
  }
}

export async function confine(
  agent: AgentChoice,
  { confine }: Pick<Config, "confine">,
): Promise<Confinement> {
  await requireSandbox({ confine });
  if (confine === "all" && agent.name === "command") return "pawl-sandbox";
  return chooseConfinement(agent, { unconfined: confine === "none" });
}
