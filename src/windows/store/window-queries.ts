import { InputError } from "../../core/errors.ts";
import { listSome } from "../../core/text.ts";
import type { Journal } from "../../journal/journal.ts";
import { readRecords } from "../../journal/read-records.ts";
import {
  type InstanceRecord,
  NO_RECORD,
  type Window,
  type WindowOccurrence,
  type WindowRecord,
} from "../ledger/window.ts";

/** Something that a run did while a window was open. A landing here may not have come about. */
export interface Sighting extends Omit<WindowOccurrence, "tip"> {
  target: string;
  tip?: string;
}

const IS_OPEN = "state NOT LIKE 'closed%'";

export function readWindowRecord(journal: Journal, id: string): WindowRecord | undefined {
  return readRecords<WindowRecord>(journal, "SELECT record FROM windows WHERE id = ?", id)[0];
}

export function readInstanceRecord(journal: Journal, window: string, id: string): InstanceRecord {
  const query = "SELECT record FROM window_instances WHERE window = ? AND id = ?";
  return readRecords<InstanceRecord>(journal, query, window, id)[0] ?? NO_RECORD;
}

/** Newest first. */
export function listWindows(journal: Journal, limit = -1): WindowRecord[] {
  return readRecords(journal, "SELECT record FROM windows ORDER BY seq DESC LIMIT ?", limit);
}

/** Those that have not closed, newest first. */
export function listOpenWindows(journal: Journal): WindowRecord[] {
  return readRecords(journal, `SELECT record FROM windows WHERE ${IS_OPEN} ORDER BY seq DESC`);
}

export function hasOpenWindow(journal: Journal): boolean {
  return journal.sql(`SELECT 1 FROM windows WHERE ${IS_OPEN} LIMIT 1`).get() !== undefined;
}

export function wasWindowOpenSince(journal: Journal, since: number): boolean {
  const query = `SELECT 1 FROM windows WHERE state != 'idle' AND coalesce(record ->> 'endedAt', @since) >= @since
    ORDER BY rowid DESC LIMIT 1`;
  return journal.sql(query).get({ since }) !== undefined;
}

/** By id, or by the start of one. With no name, the newest open window, else the newest. */
export function findWindowRecord(journal: Journal, name = ""): WindowRecord {
  const query = `SELECT record FROM windows WHERE instr(id, @name) = 1
                 ORDER BY id = @name DESC, ${IS_OPEN} DESC, seq DESC LIMIT 1`;
  const [record] = readRecords<WindowRecord>(journal, query, { name });
  if (record === undefined) {
    const problem =
      name === ""
        ? { message: "There is no window in this repository yet.", fix: "Run `pawl window open CHARTER`." }
        : { message: `There is no window "${name}".`, fix: "Run `pawl window list` for their ids." };
    throw new InputError(problem, "not-found");
  }
  return record;
}

/** For what cannot be undone, the newest is not a good enough guess. */
export function refuseIfAmbiguous(journal: Journal, name = ""): void {
  const ids = listOpenWindows(journal).flatMap(({ id }) => (id.startsWith(name) ? id : []));
  if (ids.length > 1)
    throw new InputError({ message: `Windows ${listSome(ids)} are open.`, fix: "Name one by its id." });
}

/** As `findWindowRecord`, with what has befallen its instances. */
export function findWindow(journal: Journal, name = ""): Window {
  const record = findWindowRecord(journal, name);
  const rows = journal.sql("SELECT id, record FROM window_instances WHERE window = ?").raw().all(record.id);
  const records = (rows as [string, string][]).map(([id, each]) => [id, JSON.parse(each)]);
  return { ...record, records: Object.fromEntries(records) };
}

/** The text of a source as it was compiled. */
export function readSourceText(journal: Journal, sha256: string): string {
  return String(journal.sql("SELECT text FROM window_texts WHERE sha256 = ?").pluck().get(sha256) ?? "");
}

/** Oldest first. */
export function listSightings(journal: Journal, since: number): Sighting[] {
  return readRecords(journal, "SELECT record FROM window_sightings WHERE at >= ? ORDER BY at, rowid", since);
}
