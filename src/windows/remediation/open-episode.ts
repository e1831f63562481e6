import { digestOf } from "../../core/digest.ts";
import type { Journal } from "../../journal/journal.ts";
import {
  type Episode,
  type EpisodeCause,
  type EpisodeEvent,
  REMEDIATION_STREAM,
  readEpisode,
} from "./episode-store.ts";

/** A duty's instance has one episode, ever. So this may be called at every tick, and inside a transaction. */
export function openEpisode(journal: Journal, cause: EpisodeCause, now: number): Episode {
  const id = `e${digestOf([cause.window, cause.obligation], 10)}`;
  return journal.transaction(() => {
    const known = readEpisode(journal, id);
    if (known !== undefined) return known;
    journal.append<EpisodeEvent>(REMEDIATION_STREAM, [{ type: "episode.opened", id, cause }], now);
    return { ...cause, id, openedAt: now };
  });
}
