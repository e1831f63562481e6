import { loadConfig } from "../../config/load-config.ts";
import { openTracker } from "../../trackers/open-tracker.ts";
import type { Author, Tracker } from "../../trackers/tracker.ts";
import type { Session } from "../session.ts";

/** The tracker that the repository's config names now. */
export async function openOwnTracker({ journal, places, place }: Session, author?: Author): Promise<Tracker> {
  return openTracker({ config: await loadConfig(place.root), journal, places, root: place.root, author });
}
