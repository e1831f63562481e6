import type { Problem } from "../core/errors.ts";
import type { Change } from "../git/trees.ts";
import type { Journal } from "../journal/journal.ts";
import type { GitHubClient } from "../trackers/github/github-client.ts";
import type { Pull } from "./pull.ts";
import type { PullSettings } from "./pull-settings.ts";
import type { Remote } from "./remote-branch.ts";

/** All that work on pull requests needs from the machine. */
export interface PullDesk {
  journal: Journal;
  client: GitHubClient;
  remote: Remote;
  settings: PullSettings;
  now(): number;
  interrupt: AbortSignal;
  notify(line: string): void;
  /** Why these changes may not reach the base now, if they may not. */
  vetMerge(changes: Change[]): Problem | undefined;
  /** One run attempt on the pull request's run, with its revisions. The caller holds the run's lock. */
  runAgain(pull: Pull): Promise<void>;
}
