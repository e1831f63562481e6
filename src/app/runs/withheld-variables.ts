import type { Config } from "../../config/config-schema.ts";
import { listTokenVariables } from "../../trackers/github/token.ts";

/**
 * The variables that hold Pawl's GitHub token, while it uses one. With that an agent could mark an item ready,
 * or merge its own work. Copilot signs in with the usual ones, so they stay for it.
 */
export function listWithheld(config: Config, agents: { name: string }[]): string[] {
  const { github = {}, tracker, land } = config;
  if (tracker !== "github" && land !== "pr") return [];
  const needsUsual = agents.some(({ name }) => name === "copilot");
  return listTokenVariables(github, process.env).filter(
    (name) => process.env[name] !== undefined && !(needsUsual && /^(GITHUB|GH)_TOKEN$/.test(name)),
  );
}
