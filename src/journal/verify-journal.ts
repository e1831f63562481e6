import { createHash } from "node:crypto";
import { CHAIN_START, hashRow, parseRow } from "./event.ts";
import { Journal } from "./journal.ts";

export interface JournalVerdict {
  ok: boolean;
  events: number;
  /** The last hash. Keep it elsewhere to detect a rewrite of the whole chain. */
  head: string;
  problems: string[];
}

/** Checks the file, the hash chain, and that every table is what the events add up to. */
export function verifyJournal(journal: Journal): JournalVerdict {
  // One read transaction, so that a live run cannot make the tables and the events disagree.
  const verify = journal.database.transaction((): JournalVerdict => {
    const problem = findDamage(journal) ?? findBrokenLink(journal);
    const problems = problem === undefined ? findStaleTables(journal) : [problem];
    const { seq, hash } = journal.head();
    return { ok: problems.length === 0, events: seq, head: hash, problems };
  });
  return verify.deferred();
}

export function rebuildProjections(journal: Journal, source: Journal = journal): void {
  journal.transaction(() => {
    for (const table of tablesOf(journal)) journal.database.exec(`DELETE FROM ${table}`);
    for (const row of source.rows()) journal.project(parseRow(row));
  });
}

function findDamage({ database }: Journal): string | undefined {
  const finding = database.pragma("quick_check", { simple: true });
  return finding === "ok" ? undefined : `SQLite reports damage: ${finding}`;
}

export function findBrokenLink(journal: Journal): string | undefined {
  let previous = { seq: 0, hash: CHAIN_START };
  for (const row of journal.rows()) {
    if (row.seq !== previous.seq + 1) return `Event ${previous.seq + 1} is missing.`;
    if (row.hash !== hashRow(previous.hash, row)) return `Event ${row.seq} does not match its hash.`;
    previous = row;
  }
  const written = Number(
    journal.sql("SELECT seq FROM sqlite_sequence WHERE name = 'events'").pluck().get() ?? 0,
  );
  return written > previous.seq ? `The events after ${previous.seq} are missing.` : undefined;
}

function findStaleTables(journal: Journal): string[] {
  // An empty name gives a temporary database that spills to disk.
  const rebuilt = new Journal("", { projections: journal.projections, mask: (text) => text });
  try {
    rebuildProjections(rebuilt, journal);
    return tablesOf(journal)
      .filter((table) => digestTable(journal, table) !== digestTable(rebuilt, table))
      .map((table) => `The table ${table} differs from the events. Run \`pawl journal rebuild\`.`);
  } finally {
    rebuilt.close();
  }
}

function tablesOf(journal: Journal): string[] {
  return journal.projections.flatMap((projection) => projection.tables);
}

function digestTable(journal: Journal, table: string): string {
  const hash = createHash("sha256");
  for (const row of journal.sql(`SELECT * FROM ${table} ORDER BY 1, 2`).iterate())
    hash.update(JSON.stringify(row));
  return hash.digest("hex");
}
