import type { Journal, Projection } from "../../journal/journal.ts";
import { readRecords } from "../../journal/read-records.ts";
import {
  ADMISSION_STREAM,
  type AdmissionEvent,
  type AdmissionRecord,
  type NativeAdmission,
} from "./admission-record.ts";

export const admissionProjection: Projection = {
  name: "admission",
  tables: ["admission_records", "native_admissions"],
  migrations: [
    `CREATE TABLE admission_records (
       id TEXT PRIMARY KEY, seq INTEGER NOT NULL, charter TEXT NOT NULL, record TEXT NOT NULL);
     CREATE INDEX admission_records_by_charter ON admission_records (charter, seq);
     CREATE TABLE native_admissions (window TEXT PRIMARY KEY, record TEXT NOT NULL);`,
  ],
  apply(journal, stored) {
    if (stored.stream !== ADMISSION_STREAM) return;
    const event = stored.event as AdmissionEvent;
    if (event.type === "admission.recorded") {
      const { record } = event;
      journal
        .sql("INSERT INTO admission_records VALUES (?, ?, ?, ?)")
        .run(record.id, stored.seq, record.charter, JSON.stringify(record));
    } else {
      const { admission } = event;
      journal
        .sql("REPLACE INTO native_admissions VALUES (?, ?)")
        .run(admission.window, JSON.stringify(admission));
    }
  },
};

export function readAdmissionRecord(journal: Journal, id: string): AdmissionRecord | undefined {
  return readRecords<AdmissionRecord>(journal, "SELECT record FROM admission_records WHERE id = ?", id)[0];
}

/** Oldest first. `charter` is its digest. */
export function listAdmissionRecords(journal: Journal, charter: string): AdmissionRecord[] {
  return readRecords(journal, "SELECT record FROM admission_records WHERE charter = ? ORDER BY seq", charter);
}

export function readLatestAdmission(journal: Journal, window: string): NativeAdmission | undefined {
  return readRecords<NativeAdmission>(
    journal,
    "SELECT record FROM native_admissions WHERE window = ?",
    window,
  )[0];
}
