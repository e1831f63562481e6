import type { GitHubConfig } from "../../config/github-schema.ts";
import type { Environment } from "../../core/secrets.ts";

/** For Pawl alone, so `inheritedEnvironment` leaves it out. */
export const OWN_TOKEN = "PAWL_GITHUB_TOKEN";

/** The variables that may hold the token, in the order that they are tried. */
export function listTokenVariables({ tokenEnv }: GitHubConfig, environment: Environment): string[] {
  if (tokenEnv !== undefined) return [tokenEnv];
  return environment[OWN_TOKEN] ? [OWN_TOKEN] : ["GITHUB_TOKEN", "GH_TOKEN"];
}
