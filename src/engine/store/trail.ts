import { type EventRow, parseRow, type StoredEvent } from "../../journal/event.ts";
import type { Journal, Projection } from "../../journal/journal.ts";
import { type EngineEvent, type EventOf, tasksNamedIn } from "../state/events.ts";

type EventType = EngineEvent["type"];

/** An index of events by the task that they name, so that one task's story is read without its run's. */
export const trailProjection: Projection = {
  name: "trail",
  tables: ["trail"],
  migrations: [
    // The INSERT indexes an older journal, by the rule of `tasksNamedIn`.
    `CREATE TABLE trail (
       seq INTEGER NOT NULL, task TEXT NOT NULL, run TEXT NOT NULL, type TEXT NOT NULL, at INTEGER NOT NULL,
       PRIMARY KEY (run, task, seq)) WITHOUT ROWID;
     CREATE INDEX trail_by_time ON trail (type, at) WHERE type IN ('advance.done', 'attempt.ended', 'review.ended');
     INSERT OR IGNORE INTO trail
       SELECT seq, iif(named.type = 'object', named.value ->> 'task', named.value), stream, events.type, at
       FROM events, json_each(coalesce(
         data -> 'tasks', data -> 'commits', json_array(coalesce(data ->> 'task', data ->> '$.gate.task')))) AS named
       WHERE stream IN (SELECT id FROM runs) AND named.value IS NOT NULL;`,
  ],
  apply(journal, { seq, at, stream, event }) {
    if (journal.sql("SELECT 1 FROM runs WHERE id = ?").get(stream) === undefined) return;
    for (const task of tasksNamedIn(event as EngineEvent))
      journal.sql("REPLACE INTO trail VALUES (?, ?, ?, ?, ?)").run(seq, task, stream, event.type, at);
  },
};

function readEvents<Event extends EngineEvent>(
  journal: Journal,
  query: string,
  ...values: unknown[]
): StoredEvent<Event>[] {
  return (journal.sql(query).all(...values) as EventRow[]).map((row) => parseRow<Event>(row));
}

/** Oldest first. */
export function readTrail(journal: Journal, run: string, task: string): StoredEvent<EngineEvent>[] {
  const query = "SELECT events.* FROM trail JOIN events USING (seq) WHERE run = ? AND task = ? ORDER BY seq";
  return readEvents(journal, query, run, task);
}

/** The events of these types for all of a run's tasks, oldest first. */
export function readTrails<Type extends EventType>(
  journal: Journal,
  run: string,
  types: Type[],
): StoredEvent<EventOf<Type>>[] {
  const query = `SELECT * FROM events WHERE seq IN (
                   SELECT seq FROM trail WHERE run = ? AND type IN (SELECT value FROM json_each(?))) ORDER BY seq`;
  return readEvents(journal, query, run, JSON.stringify(types));
}

/** The latest definition of each of a run's tasks, or of one. */
export function readDefinitions(journal: Journal, run: string, task?: string): EventOf<"task.defined">[] {
  const query = `SELECT * FROM events WHERE seq IN (
                   SELECT max(seq) FROM trail WHERE run = @run AND type = 'task.defined'
                   ${task === undefined ? "" : "AND task = @task"} GROUP BY task)`;
  return readEvents<EventOf<"task.defined">>(journal, query, { run, task }).map(({ event }) => event);
}

/** The checks of the merged tree that a `batch.started` event announced. */
export function readBatchChecks(journal: Journal, batch: StoredEvent): StoredEvent<EventOf<"check.ran">>[] {
  const query = `SELECT * FROM events
                 WHERE stream = @stream AND type = 'check.ran' AND data ->> 'purpose' = 'merge' AND seq > @seq
                 AND seq < coalesce((
                   SELECT seq FROM events WHERE stream = @stream AND seq > @seq AND type = 'batch.started'
                   ORDER BY seq LIMIT 1), 1e18)`;
  return readEvents(journal, query, { stream: batch.stream, seq: batch.seq });
}

export function readRunEvent(journal: Journal, run: string, seq: number): EngineEvent | undefined {
  return readEvents(journal, "SELECT * FROM events WHERE stream = ? AND seq = ?", run, seq)[0]?.event;
}

// SQLite uses a partial index only for a query that repeats its condition.
const TIMED = "trail.type IN ('advance.done', 'attempt.ended', 'review.ended')";

/** The tasks that reached a target since then, newest first. */
export function listLandings(journal: Journal, since: number): { run: string; task: string; at: number }[] {
  const query = `SELECT run, task, max(at) AS at FROM trail WHERE ${TIMED} AND type = 'advance.done' AND at >= ?
                 GROUP BY run, task ORDER BY max(seq) DESC`;
  return journal.sql(query).all(since) as { run: string; task: string; at: number }[];
}

/** What agents and reviewers have reported since then, and how many of them named no cost. */
export function sumSpending(journal: Journal, since: number): { costUsd: number; unpriced: number } {
  const unpriced = `SELECT count(*) FROM trail JOIN events USING (seq)
                    WHERE ${TIMED} AND trail.type IN ('attempt.ended', 'review.ended') AND trail.at >= ?
                    AND coalesce(data -> 'usage', data -> '$.review.usage', '{"costUsd":0}') ->> 'costUsd' IS NULL`;
  return {
    costUsd: Number(journal.sql("SELECT total(usd) FROM spending WHERE at >= ?").pluck().get(since)),
    unpriced: Number(journal.sql(unpriced).pluck().get(since)),
  };
}
