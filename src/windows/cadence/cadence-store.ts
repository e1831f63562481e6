import type { Journal, Projection } from "../../journal/journal.ts";
import { readRecords } from "../../journal/read-records.ts";
import {
  CADENCE_PREFIX,
  type CadenceEvent,
  type CadenceRecord,
  type IntervalReceipt,
  type Report,
  reduceCadence,
} from "./cadence-record.ts";

export const cadenceProjection: Projection = {
  name: "cadences",
  tables: ["cadences", "cadence_entries"],
  migrations: [
    `CREATE TABLE cadences (window TEXT PRIMARY KEY, record TEXT NOT NULL);
     CREATE TABLE cadence_entries (
       window TEXT NOT NULL, kind TEXT NOT NULL, due INTEGER NOT NULL, record TEXT NOT NULL,
       PRIMARY KEY (window, kind, due));`,
  ],
  apply(journal, { stream, event: anyEvent }) {
    if (!stream.startsWith(CADENCE_PREFIX)) return;
    const window = stream.slice(CADENCE_PREFIX.length);
    const event = anyEvent as CadenceEvent;
    const record = reduceCadence(window, readCadence(journal, window), event);
    journal.sql("REPLACE INTO cadences VALUES (?, ?)").run(window, JSON.stringify(record));

    const keep = (kind: string, entry: IntervalReceipt | Report): unknown =>
      journal
        .sql("INSERT INTO cadence_entries VALUES (?, ?, ?, ?)")
        .run(window, kind, entry.dueAt, JSON.stringify(entry));
    if (event.type === "cadence.settled") keep("interval", event.interval);
    if (event.type === "cadence.reported") keep("report", event.report);
  },
};

const ENTRIES = "SELECT record FROM cadence_entries WHERE window = ? AND kind = ? ORDER BY due";

export function readCadence(journal: Journal, window: string): CadenceRecord | undefined {
  return readRecords<CadenceRecord>(journal, "SELECT record FROM cadences WHERE window = ?", window)[0];
}

export function listIntervals(journal: Journal, window: string): IntervalReceipt[] {
  return readRecords(journal, ENTRIES, window, "interval");
}

export function listReports(journal: Journal, window: string): Report[] {
  return readRecords(journal, ENTRIES, window, "report");
}
