import { isPass } from "../../core/evidence.ts";
import type { StoredEvent } from "../../journal/event.ts";
import type { Journal, Projection } from "../../journal/journal.ts";
import { type EngineEvent, tasksTouchedBy, usageIn } from "../state/events.ts";
import { reduceRun, startRun } from "../state/reduce-run.ts";
import { reduceTask } from "../state/reduce-task.ts";
import { readRun, readTask } from "./run-queries.ts";

type Stored = StoredEvent<EngineEvent>;

export const runProjection: Projection = {
  name: "runs",
  tables: ["runs", "tasks", "passes", "providers", "spending"],
  migrations: [
    `CREATE TABLE runs (id TEXT PRIMARY KEY, started INTEGER NOT NULL, record TEXT NOT NULL);
     CREATE INDEX runs_by_start ON runs (started);
     CREATE TABLE tasks (
       run TEXT NOT NULL, id TEXT NOT NULL, position INTEGER NOT NULL, record TEXT NOT NULL, PRIMARY KEY (run, id));
     CREATE TABLE passes (run TEXT NOT NULL, key TEXT NOT NULL, PRIMARY KEY (run, key)) WITHOUT ROWID;
     CREATE TABLE providers (name TEXT PRIMARY KEY, until INTEGER NOT NULL, strikes INTEGER NOT NULL);
     CREATE TABLE spending (seq INTEGER PRIMARY KEY, at INTEGER NOT NULL, usd REAL NOT NULL);
     CREATE INDEX spending_by_time ON spending (at);`,
  ],
  apply(journal, anyEvent) {
    const stored = anyEvent as Stored;
    if (projectRun(journal, stored)) projectTasks(journal, stored);
    projectLedgers(journal, stored);
  },
};

/** Returns whether the event belongs to a run. */
function projectRun(journal: Journal, { stream, seq, at, event }: Stored): boolean {
  const run = readRun(journal, stream);
  if (event.type === "run.start") {
    journal
      .sql("REPLACE INTO runs VALUES (?, ?, ?)")
      .run(stream, seq, JSON.stringify(startRun(run, event, at)));
    return true;
  }
  if (run === undefined) return false;
  const next = reduceRun(run, event, at);
  if (next !== run) journal.sql("UPDATE runs SET record = ? WHERE id = ?").run(JSON.stringify(next), stream);
  return true;
}

function projectTasks(journal: Journal, { stream, at, event }: Stored): void {
  for (const id of tasksTouchedBy(event)) {
    const task = reduceTask(readTask(journal, stream, id), event, at);
    if (task === undefined) journal.sql("DELETE FROM tasks WHERE run = ? AND id = ?").run(stream, id);
    else
      journal
        .sql("REPLACE INTO tasks VALUES (?, ?, ?, ?)")
        .run(stream, id, task.position, JSON.stringify(task));
  }
}

function projectLedgers(journal: Journal, { stream, seq, at, event }: Stored): void {
  const usd = usageIn(event)?.costUsd;
  if (usd) journal.sql("INSERT INTO spending VALUES (?, ?, ?)").run(seq, at, usd);

  if (event.type === "run.start" && !event.resumes) {
    journal.sql("DELETE FROM passes WHERE run = ?").run(stream);
  } else if (event.type === "check.ran" && isPass(event.evidence.verdict)) {
    journal.sql("REPLACE INTO passes VALUES (?, ?)").run(stream, event.reuseKey);
  } else if (event.type === "provider.parked") {
    journal.sql("REPLACE INTO providers VALUES (?, ?, ?)").run(event.provider, event.until, event.strikes);
  }
}
