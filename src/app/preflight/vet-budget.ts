import { traitsOf } from "../../agents/registry.ts";
import type { AgentChoice } from "../../agents/types.ts";
import type { Config } from "../../config/config-schema.ts";
import { CONFIG_FILE } from "../../config/places.ts";
import { InputError } from "../../core/errors.ts";
import { priceOf } from "../../engine/local/agent-ending.ts";

/** Refuses a budget that could never be reached, as it would only look like a guard. Returns warnings. */
export function vetBudget({ budget = {}, prices = {} }: Config, agents: AgentChoice[]): string[] {
  if (Object.values(budget).every((limit) => limit === undefined)) return [];
  const uncounted = agents.filter((agent) => {
    const { reportsCost, reportsTokens } = traitsOf(agent);
    return !reportsCost && !(reportsTokens && priceOf(agent, prices));
  });
  const blind = uncounted.find((agent) => !isPlainCommand(agent));
  if (blind !== undefined) throw blindBudget(blind);
  if (uncounted.length === 0) return [];
  return ['the budget counts only what your command reports: {"costUsd": N} in $PAWL_REPORT_FILE.'];
}

/** Pawl cannot know beforehand whether such a command reports its cost. */
function isPlainCommand({ name, format = "text" }: AgentChoice): boolean {
  return name === "command" && format === "text";
}

function blindBudget(agent: AgentChoice): InputError {
  const name = agent.format ?? agent.name;
  const remedy = traitsOf(agent).reportsTokens
    ? `Set \`prices: { ${name}: { input: USD, output: USD } }\` (for a million tokens) in ${CONFIG_FILE}`
    : "Choose an agent that does";
  return new InputError({
    message: `A budget is set, but ${name} does not report what it costs.`,
    fix: `${remedy}, or drop the budget.`,
  });
}
