import type { Journal, Projection } from "../../journal/journal.ts";
import { readRecords } from "../../journal/read-records.ts";
import type { Destination } from "../../outbox/notice.ts";
import type { EvidenceClass, FailureAction } from "../charter/duty.ts";

export type Remedy = Exclude<FailureAction, `block-${string}`>;

export interface EpisodeCause {
  window: string;
  /** The id of the duty's instance. */
  obligation: string;
  statement: string;
  remedy: Remedy;
  /** What went wrong, as one sentence. */
  reason: string;
  /** The duty's channels. The remedy must be in one of them. */
  destinations: Destination[];
}

export interface Resolution {
  class: EvidenceClass;
  /** The channel and its name for the message. One message resolves one episode. */
  message: string;
  sha256: string;
  machine: string;
}

export interface Episode extends EpisodeCause {
  id: string;
  openedAt: number;
  resolution?: Resolution & { at: number };
}

export const REMEDIATION_STREAM = "remediation";

export type EpisodeEvent = { id: string } & (
  | { type: "episode.opened"; cause: EpisodeCause }
  | { type: "episode.resolved"; resolution: Resolution }
);

export const episodeProjection: Projection = {
  name: "episodes",
  tables: ["episodes"],
  migrations: [
    `CREATE TABLE episodes (id TEXT PRIMARY KEY, window TEXT NOT NULL, message TEXT UNIQUE, record TEXT NOT NULL);
     CREATE INDEX episodes_by_window ON episodes (window);`,
  ],
  apply(journal, { stream, at, event: anyEvent }) {
    if (stream !== REMEDIATION_STREAM) return;
    const event = anyEvent as EpisodeEvent;
    if (event.type === "episode.opened") {
      const episode: Episode = { ...event.cause, id: event.id, openedAt: at };
      journal
        .sql("INSERT INTO episodes VALUES (?, ?, NULL, ?)")
        .run(event.id, episode.window, JSON.stringify(episode));
    } else {
      journal
        .sql(
          "UPDATE episodes SET message = ?, record = json_set(record, '$.resolution', json(?)) WHERE id = ?",
        )
        .run(event.resolution.message, JSON.stringify({ ...event.resolution, at }), event.id);
    }
  },
};

export function readEpisode(journal: Journal, id: string): Episode | undefined {
  return readRecords<Episode>(journal, "SELECT record FROM episodes WHERE id = ?", id)[0];
}

/** Oldest first. One with no `resolution` is open. */
export function listEpisodes(journal: Journal, window: string): Episode[] {
  return readRecords(journal, "SELECT record FROM episodes WHERE window = ? ORDER BY rowid", window);
}

export function isMessageUsed(journal: Journal, message: string): boolean {
  return journal.sql("SELECT 1 FROM episodes WHERE message = ?").get(message) !== undefined;
}
