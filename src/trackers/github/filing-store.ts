import type { StoredEvent } from "../../journal/event.ts";
import type { Journal, Projection } from "../../journal/journal.ts";
import { readRecords } from "../../journal/read-records.ts";

/** `id` stands for the repository and the marker. `target` is the number of what was made. */
export type FilingEvent = { id: string } & (
  | { type: "filing.started" }
  | { type: "filing.refused" }
  | { type: "filing.done"; target: string }
);

/** What this repository has written to GitHub under a marker, which GitHub's lists may not show yet. */
interface Filing {
  /** Set while it is unknown whether the last write arrived. */
  sentAt?: number;
  made: string[];
}

export const filingProjection: Projection = {
  name: "filings",
  tables: ["filings"],
  migrations: ["CREATE TABLE filings (id TEXT PRIMARY KEY, record TEXT NOT NULL)"],
  apply(journal, stored) {
    if (!stored.event.type.startsWith("filing.")) return;
    const { event, at } = stored as StoredEvent<FilingEvent>;
    const { made } = readFiling(journal, event.id);
    const filing: Filing = {
      sentAt: event.type === "filing.started" ? at : undefined,
      made: event.type === "filing.done" ? [...made, event.target] : made,
    };
    journal.sql("REPLACE INTO filings VALUES (?, ?)").run(event.id, JSON.stringify(filing));
  },
};

export function readFiling(journal: Journal, id: string): Filing {
  return readRecords<Filing>(journal, "SELECT record FROM filings WHERE id = ?", id)[0] ?? { made: [] };
}
