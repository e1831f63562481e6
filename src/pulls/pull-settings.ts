import type { PullRequestsConfig } from "../config/github-schema.ts";
import { HOUR, SECOND } from "../core/duration.ts";

export type PullSettings = Required<PullRequestsConfig>;

const DEFAULTS: PullSettings = {
  merge: "never",
  ci: true,
  requiredChecks: [],
  revisions: 3,
  pollEvery: 15 * SECOND,
  settle: 30 * SECOND,
  ciTimeout: HOUR,
};

export function pullSettingsOf({ pullRequests }: { pullRequests?: PullRequestsConfig }): PullSettings {
  return { ...DEFAULTS, ...pullRequests };
}
