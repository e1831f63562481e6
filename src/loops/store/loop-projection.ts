import type { StoredEvent } from "../../journal/event.ts";
import type { Journal, Projection } from "../../journal/journal.ts";
import { type Loop, STREAM_PREFIX } from "../loop.ts";
import type { LoopEvent } from "./loop-events.ts";
import { findLoop, readLoop } from "./loop-queries.ts";
import { reduceLoop, registerLoop } from "./reduce-loop.ts";

export const loopProjection: Projection = {
  name: "loops",
  tables: ["loops", "loop_ticks", "loop_misses"],
  migrations: [
    `CREATE TABLE loops (
       name TEXT PRIMARY KEY COLLATE NOCASE, due INTEGER, floor INTEGER, open INTEGER, record TEXT NOT NULL);
     CREATE INDEX loops_by_due ON loops (due) WHERE due IS NOT NULL;
     CREATE INDEX loops_by_floor ON loops (floor) WHERE floor IS NOT NULL;
     CREATE INDEX loops_by_open ON loops (open) WHERE open IS NOT NULL;
     CREATE INDEX loops_by_body ON loops (record ->> '$.body.kind', name);
     CREATE TABLE loop_ticks (
       loop TEXT NOT NULL, tick INTEGER NOT NULL, record TEXT NOT NULL, PRIMARY KEY (loop, tick));
     CREATE TABLE loop_misses (
       loop TEXT NOT NULL, seq INTEGER NOT NULL, record TEXT NOT NULL, PRIMARY KEY (loop, seq));`,
    `ALTER TABLE loops ADD COLUMN gate TEXT;
     CREATE INDEX loops_by_gate ON loops (gate) WHERE gate IS NOT NULL;`,
  ],
  apply(journal, stored) {
    if (!stored.event.type.startsWith("loop.")) return;
    const { event, stream, at, seq } = stored as StoredEvent<LoopEvent>;
    const name = stream.slice(STREAM_PREFIX.length);
    const loop =
      event.type === "loop.registered"
        ? registerLoop(readLoop(journal, name), name, event, at)
        : reduceLoop(findLoop(journal, name), event, at);
    saveLoop(journal, loop);

    if (event.type === "loop.ended")
      journal.sql("INSERT INTO loop_ticks VALUES (?, ?, ?)").run(name, loop.ticks, JSON.stringify(loop.last));
    if (event.type === "loop.missed")
      journal.sql("INSERT INTO loop_misses VALUES (?, ?, ?)").run(name, seq, JSON.stringify(event.miss));
  },
};

function saveLoop(journal: Journal, loop: Loop): void {
  const { name, dueAt = null, clockFloor = null, open, awaitedGate = null } = loop;
  journal
    .sql("REPLACE INTO loops VALUES (?, ?, ?, ?, ?, ?)")
    .run(
      name,
      dueAt,
      clockFloor,
      open?.tick ?? null,
      JSON.stringify(loop),
      dueAt === null ? null : awaitedGate,
    );
}
