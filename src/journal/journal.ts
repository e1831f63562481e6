import { SECOND } from "../core/duration.ts";
import { hasCode } from "../core/errors.ts";
import type { Mask } from "../core/secrets.ts";
import { CHAIN_START, type Event, type EventRow, hashRow, parseRow, type StoredEvent } from "./event.ts";
import { migrate, type Schema } from "./migrate.ts";
import { type Database, openDatabase, type Statement, type Transaction } from "./sqlite.ts";

/** Tables derived from the events. They change in the event's own transaction, and can be rebuilt. */
export interface Projection extends Schema {
  tables: string[];
  /** Sees every event, and ignores those that are not its own. */
  apply(journal: Journal, stored: StoredEvent): void;
}

interface JournalOptions {
  projections: Projection[];
  mask: Mask;
}

const BUSY_TIMEOUT_MS = 30_000;
const NAME_FIELDS = ["type", "id", "task", "source", "target"];

const EVENTS: Schema = {
  name: "events",
  migrations: [
    `CREATE TABLE events (
       seq INTEGER PRIMARY KEY AUTOINCREMENT, at INTEGER NOT NULL, stream TEXT NOT NULL,
       type TEXT NOT NULL, data TEXT NOT NULL, hash TEXT NOT NULL);
     CREATE INDEX events_by_stream ON events (stream, seq);
     CREATE TRIGGER events_keep BEFORE UPDATE ON events BEGIN SELECT raise(ABORT, 'events are append-only'); END;
     CREATE TRIGGER events_stay BEFORE DELETE ON events BEGIN SELECT raise(ABORT, 'events are append-only'); END;`,
  ],
};

/** The append-only, hash-chained record of every fact. */
export class Journal {
  readonly database: Database;
  readonly projections: Projection[];
  readonly #mask: Mask;
  readonly #statements = new Map<string, Statement>();
  readonly #transact: Transaction;

  constructor(file: string, { projections, mask }: JournalOptions) {
    this.database = openDatabase(file, { timeout: BUSY_TIMEOUT_MS });
    this.projections = projections;
    this.#mask = mask;
    this.#transact = this.database.transaction((work) => work());
    useWriteAheadLog(this.database);
    this.database.pragma("synchronous = FULL");
    migrate(this.database, [EVENTS, ...projections]);
  }

  /** A prepared statement, made once. */
  sql(text: string): Statement {
    const statement = this.#statements.get(text) ?? this.database.prepare(text);
    this.#statements.set(text, statement);
    return statement;
  }

  /** Holds the write lock, so that what `work` reads is still true when it appends. */
  transaction<T>(work: () => T): T {
    return this.#transact.immediate(work) as T;
  }

  /** Everything that `read` reads is from one moment. It keeps no writer waiting. */
  snapshot<T>(read: () => T): T {
    return this.#transact.deferred(read) as T;
  }

  /** All of the events become durable, or none. */
  append<E extends Event>(stream: string, events: E[], at = Date.now()): StoredEvent<E>[] {
    return this.transaction(() => {
      let head = this.head();
      return events.map((event) => {
        const data = this.#serialise(stream, event);
        const row = { seq: head.seq + 1, at, stream, type: event.type, data };
        head = { seq: row.seq, hash: hashRow(head.hash, row) };
        this.sql("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?)").run(
          row.seq,
          at,
          stream,
          row.type,
          data,
          head.hash,
        );
        const stored = parseRow<E>(row);
        this.project(stored);
        return stored;
      });
    });
  }

  /** Names are not masked: a variable such as `PROJECT_KEY` may equal a branch or a plan, and records are found by them. */
  #serialise(stream: string, event: Event): string {
    return JSON.stringify(event, (key, value) => {
      if (typeof value !== "string" || NAME_FIELDS.includes(key)) return value;
      return value.split(stream).map(this.#mask).join(stream);
    });
  }

  project(stored: StoredEvent): void {
    for (const projection of this.projections) projection.apply(this, stored);
  }

  head(): { seq: number; hash: string } {
    const last = this.sql("SELECT seq, hash FROM events ORDER BY seq DESC LIMIT 1").get() as
      | EventRow
      | undefined;
    return last ?? { seq: 0, hash: CHAIN_START };
  }

  read<E extends Event>(stream: string, afterSeq = 0): StoredEvent<E>[] {
    const rows = this.sql("SELECT * FROM events WHERE stream = ? AND seq > ? ORDER BY seq").all(
      stream,
      afterSeq,
    );
    return (rows as EventRow[]).map((row) => parseRow<E>(row));
  }

  /** Every row in order, a page at a time, so that the caller may write in between. */
  *rows(): Generator<EventRow> {
    const nextPage = this.sql("SELECT * FROM events WHERE seq > ? ORDER BY seq LIMIT 1000");
    let page = nextPage.all(0) as EventRow[];
    while (page.length > 0) {
      yield* page;
      page = nextPage.all(page.at(-1)?.seq) as EventRow[];
    }
  }

  close(): void {
    this.database.close();
  }
}

/** When two processes create the file at once, SQLite refuses this switch without waiting. */
function useWriteAheadLog(database: Database): void {
  // Not `performance`, which takes 2 ms to load.
  const deadline = process.uptime() + BUSY_TIMEOUT_MS / SECOND;
  for (;;) {
    try {
      database.pragma("journal_mode = WAL");
      return;
    } catch (error) {
      if (!hasCode(error, "SQLITE_BUSY") || process.uptime() > deadline) throw error;
    }
  }
}
