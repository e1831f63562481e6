import type { Journal, Projection } from "../../journal/journal.ts";
import { readRecords } from "../../journal/read-records.ts";
import {
  LIVENESS_PREFIX,
  type LivenessEvent,
  type LivenessRecord,
  type WorkReceipt,
} from "./liveness-record.ts";
import { reduceLiveness } from "./reduce-liveness.ts";

export const livenessProjection: Projection = {
  name: "liveness",
  tables: ["liveness", "liveness_samples", "work_receipts"],
  migrations: [
    `CREATE TABLE liveness (window TEXT PRIMARY KEY, frozen INTEGER NOT NULL, record TEXT NOT NULL);
     CREATE TABLE liveness_samples (window TEXT NOT NULL, at INTEGER NOT NULL, excused INTEGER NOT NULL);
     CREATE INDEX liveness_samples_by_time ON liveness_samples (window, at);
     CREATE TABLE work_receipts (
       window TEXT NOT NULL, digest TEXT NOT NULL, at INTEGER NOT NULL, record TEXT NOT NULL,
       PRIMARY KEY (window, digest));`,
  ],
  apply(journal, { stream, at, event: anyEvent }) {
    if (!stream.startsWith(LIVENESS_PREFIX)) return;
    const window = stream.slice(LIVENESS_PREFIX.length);
    const event = anyEvent as LivenessEvent;
    const record = reduceLiveness(readLiveness(journal, window), event, at);
    journal
      .sql(`INSERT INTO liveness VALUES (?, ?, ?)
            ON CONFLICT DO UPDATE SET frozen = excluded.frozen, record = excluded.record`)
      .run(window, Number(record.snapshot !== undefined), JSON.stringify({ ...record, window }));

    if (event.type === "liveness.sampled") {
      const excused = Number(event.sample.excuse !== undefined);
      journal.sql("INSERT INTO liveness_samples VALUES (?, ?, ?)").run(window, at, excused);
    } else if (event.type === "liveness.receipted") {
      const { receipt } = event;
      journal
        .sql("INSERT INTO work_receipts VALUES (?, ?, ?, ?)")
        .run(window, receipt.digest, at, JSON.stringify(receipt));
    }
  },
};

export function readLiveness(journal: Journal, window: string): LivenessRecord | undefined {
  return readRecords<LivenessRecord>(journal, "SELECT record FROM liveness WHERE window = ?", window)[0];
}

export function isReceipted(journal: Journal, window: string, digest: string): boolean {
  return (
    journal.sql("SELECT 1 FROM work_receipts WHERE window = ? AND digest = ?").get(window, digest) !==
    undefined
  );
}

/** What was seen of a run in a stretch of time. */
export interface Stretch {
  /** The first. */
  receipt?: WorkReceipt;
  isObserved: boolean;
  isExcused: boolean;
}

/** `from` is left out, and `to` counts. */
export function readStretch(journal: Journal, window: string, from: number, to: number): Stretch {
  const within = "WHERE window = ? AND at > ? AND at <= ?";
  const first = `SELECT record FROM work_receipts ${within} ORDER BY at LIMIT 1`;
  const excused = journal
    .sql(`SELECT max(excused) FROM liveness_samples ${within}`)
    .pluck()
    .get(window, from, to);
  const [receipt] = readRecords<WorkReceipt>(journal, first, window, from, to);
  return { receipt, isObserved: excused !== null, isExcused: excused === 1 };
}
