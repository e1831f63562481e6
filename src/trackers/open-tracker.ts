import type { Config } from "../config/config-schema.ts";
import type { Journal } from "../journal/journal.ts";
import { BuiltInTracker } from "./built-in/built-in-tracker.ts";
import type { GitHubContext } from "./github/github-client.ts";
import type { Author, Tracker } from "./tracker.ts";

interface TrackerContext extends GitHubContext {
  config: Config;
  journal: Journal;
  /** Who writes to the built-in tracker. By default, Pawl. */
  author?: Author;
}

const PAWL: Author = { name: "pawl", trusted: true };

// What a workflow's own token writes as.
const ACTIONS_ACCOUNT = "github-actions[bot]";

/** Opens the configured tracker, asking nothing of it yet. With no token it throws `TrackerUnreadable`. */
export async function openTracker(context: TrackerContext): Promise<Tracker> {
  const { config, journal, places, environment = process.env, author = PAWL, now = Date.now } = context;
  if (config.tracker !== "github") return new BuiltInTracker(journal, author, now);

  const { connectGitHub } = await import("./github/github-client.ts");
  const { GitHubTracker } = await import("./github/github-tracker.ts");
  const trusted = [...(config.github?.trust ?? []), ...(environment.GITHUB_ACTIONS ? [ACTIONS_ACCOUNT] : [])];
  return new GitHubTracker({ client: await connectGitHub(context), journal, places }, trusted);
}
