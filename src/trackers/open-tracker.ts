import type { Config } from "../config/config-schema.ts";
import type { Places } from "../config/places.ts";
import type { Environment } from "../core/secrets.ts";
import type { Journal } from "../journal/journal.ts";
import { BuiltInTracker } from "./built-in/built-in-tracker.ts";
import type { Author, Tracker } from "./tracker.ts";

export interface TrackerContext {
  config: Config;
  journal: Journal;
  places: Places;
  /** The repository's root, whose remote names the GitHub repository unless the config does. */
  root: string;
  environment?: Environment;
  /** Who writes to the built-in tracker. By default, Pawl. */
  author?: Author;
  now?: () => number;
}

const PAWL: Author = { name: "pawl", trusted: true };

/** Opens the configured tracker, asking nothing of it yet. With no token it throws `TrackerUnreadable`. */
export async function openTracker(context: TrackerContext): Promise<Tracker> {
  const { journal, author = PAWL, now = Date.now } = context;
  return new BuiltInTracker(journal, author, now);
}
