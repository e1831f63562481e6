import { InputError } from "../core/errors.ts";
import type { StoredEvent } from "../journal/event.ts";
import type { Journal, Projection } from "../journal/journal.ts";
import { readRecords } from "../journal/read-records.ts";
import type { GateEvent, GateRecord } from "./gate.ts";

export const gateProjection: Projection = {
  name: "gates",
  tables: ["gates"],
  migrations: [
    `CREATE TABLE gates (id TEXT PRIMARY KEY, opened INTEGER NOT NULL, state TEXT NOT NULL, record TEXT NOT NULL);
     CREATE INDEX gates_by_state ON gates (state, opened);`,
  ],
  apply(journal, stored) {
    if (!stored.event.type.startsWith("gate.")) return;
    const gate = reduceGate(journal, stored as StoredEvent<GateEvent>);
    journal
      .sql("REPLACE INTO gates VALUES (?, ?, ?, ?)")
      .run(gate.id, gate.openedAt, gate.state, JSON.stringify(gate));
  },
};

function reduceGate(journal: Journal, { event, stream, at }: StoredEvent<GateEvent>): GateRecord {
  if (event.type === "gate.opened") return { ...event.gate, owner: stream, state: "open", openedAt: at };
  const gate = findGate(journal, event.id);
  if (event.type === "gate.answered") return { ...gate, state: "answered", answer: event.answer };
  return gate.state === "open" ? { ...gate, state: "withdrawn" } : gate;
}

export function readGate(journal: Journal, id: string): GateRecord | undefined {
  return readRecords<GateRecord>(journal, "SELECT record FROM gates WHERE id = ?", id)[0];
}

export function findGate(journal: Journal, id: string): GateRecord {
  const gate = readGate(journal, id);
  if (gate !== undefined) return gate;
  throw new InputError(
    {
      message: `There is no gate "${id}".`,
      fix: "Run `pawl gate list` for the open ones.",
    },
    "not-found",
  );
}

export function listGates(journal: Journal, { all }: { all: boolean }): GateRecord[] {
  const query = `SELECT record FROM gates ${all ? "" : "WHERE state = 'open'"} ORDER BY opened`;
  return readRecords(journal, query);
}
