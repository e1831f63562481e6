import type { EngineEvent } from "../../engine/state/events.ts";
import { listTasks, readRun } from "../../engine/store/run-queries.ts";
import type { StoredEvent } from "../../journal/event.ts";
import type { Journal, Projection } from "../../journal/journal.ts";
import { splitByInstance, type WindowEvent } from "../ledger/events.ts";
import { newWindow, reduceInstance, reduceWindow } from "../ledger/reduce-window.ts";
import type { WindowRecord } from "../ledger/window.ts";
import { hasOpenWindow, readInstanceRecord, readWindowRecord, type Sighting } from "./window-queries.ts";

export const windowProjection: Projection = {
  name: "windows",
  tables: ["windows", "window_instances", "window_texts", "window_sightings"],
  migrations: [
    `CREATE TABLE windows (id TEXT PRIMARY KEY, seq INTEGER NOT NULL, state TEXT NOT NULL, record TEXT NOT NULL);
     CREATE INDEX open_windows ON windows (seq) WHERE state NOT LIKE 'closed%';
     CREATE TABLE window_instances (
       window TEXT NOT NULL, id TEXT NOT NULL, record TEXT NOT NULL, PRIMARY KEY (window, id));
     CREATE TABLE window_texts (sha256 TEXT PRIMARY KEY, text TEXT NOT NULL);
     CREATE TABLE window_sightings (key TEXT PRIMARY KEY, at INTEGER NOT NULL, record TEXT NOT NULL);
     CREATE INDEX window_sightings_by_time ON window_sightings (at);`,
  ],
  apply(journal, stored) {
    const { type } = stored.event;
    if (/^(window|duty)\.|^gate\.answered$/.test(type)) project(journal, stored as StoredEvent<WindowEvent>);
    else if ((type === "advance.started" || type === "task.ended") && hasOpenWindow(journal))
      noteSightings(journal, stored as StoredEvent<EngineEvent>);
  },
};

function project(journal: Journal, { stream, seq, at, event }: StoredEvent<WindowEvent>): void {
  for (const entry of Object.entries("texts" in event ? event.texts : {}))
    journal.sql("REPLACE INTO window_texts VALUES (?, ?)").run(...entry);
  if (event.type === "window.compiled") {
    const { records: _, ...record } = newWindow(event.facts, at);
    journal
      .sql("INSERT INTO windows VALUES (?, ?, ?, ?)")
      .run(stream, seq, record.state, JSON.stringify(record));
    return;
  }
  for (const [id, part] of splitByInstance(event)) {
    const record = reduceInstance(readInstanceRecord(journal, stream, id), part, at);
    journal.sql("REPLACE INTO window_instances VALUES (?, ?, ?)").run(stream, id, JSON.stringify(record));
  }
  const before = event.type.startsWith("duty.") ? undefined : readWindowRecord(journal, stream);
  if (before !== undefined) save(journal, reduceWindow(before, event, at));
}

function save(journal: Journal, window: WindowRecord): void {
  journal
    .sql("UPDATE windows SET state = ?, record = ? WHERE id = ?")
    .run(window.state, JSON.stringify(window), window.id);
}

/** A landing is noted at its intent, and confirmed from git later, so that no crash hides one from a window. */
function noteSightings(journal: Journal, { stream, seq, at, event }: StoredEvent<EngineEvent>): void {
  const run = readRun(journal, stream);
  if (run === undefined) return;
  const note = (sighting: Omit<Sighting, "at" | "source" | "target">): void => {
    const record = JSON.stringify({ ...sighting, at, source: run.source, target: run.target });
    journal.sql("REPLACE INTO window_sightings VALUES (?, ?, ?)").run(sighting.key, at, record);
  };
  if (event.type === "task.ended" && event.state === "quarantined")
    note({ event: "task-failure", key: `failure-${seq}`, task: event.task });
  if (event.type !== "advance.started") return;
  for (const { id, state, commit } of listTasks(journal, stream)) {
    if (state === "integrated" && commit !== undefined)
      note({ event: "landing", key: commit.slice(0, 12), task: id, tip: event.to });
  }
}
