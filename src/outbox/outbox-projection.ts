import type { StoredEvent } from "../journal/event.ts";
import type { Journal, Projection } from "../journal/journal.ts";
import { type Delivery, laneOf, newDelivery, OUTBOX_STREAM, type OutboxEvent } from "./notice.ts";
import { readDelivery } from "./outbox-queries.ts";

export const outboxProjection: Projection = {
  name: "outbox",
  tables: ["notices", "paces"],
  migrations: [
    `CREATE TABLE notices (
       id TEXT PRIMARY KEY, seq INTEGER NOT NULL, lane TEXT NOT NULL, scope TEXT NOT NULL, kind TEXT NOT NULL,
       gate TEXT, state TEXT NOT NULL, record TEXT NOT NULL);
     CREATE INDEX notices_by_state ON notices (state, lane, seq);
     CREATE INDEX notices_by_scope ON notices (scope, kind, seq);
     CREATE INDEX notices_by_gate ON notices (gate) WHERE gate IS NOT NULL;
     CREATE TABLE paces (key TEXT PRIMARY KEY, until INTEGER NOT NULL);`,
  ],
  apply(journal, stored) {
    if (stored.stream === OUTBOX_STREAM) project(journal, stored as StoredEvent<OutboxEvent>);
  },
};

function project(journal: Journal, { seq, at, event }: StoredEvent<OutboxEvent>): void {
  if (event.type === "notice.queued") {
    const { id, notice, to } = event;
    const fresh = newDelivery(event, at);
    journal
      .sql("INSERT INTO notices VALUES (?, ?, ?, ?, ?, ?, ?, ?)")
      .run(
        id,
        seq,
        laneOf(to),
        notice.scope,
        notice.kind,
        notice.gate ?? null,
        fresh.state,
        JSON.stringify(fresh),
      );
    return;
  }
  const before = readDelivery(journal, event.id);
  if (before === undefined) throw new Error(`Notice ${event.id} was never queued.`);
  const after = { ...before, ...changesOf(before, event, at) };
  journal
    .sql("UPDATE notices SET state = ?, record = ? WHERE id = ?")
    .run(after.state, JSON.stringify(after), after.id);
  if (event.type === "notice.sending" && event.pace !== undefined) {
    journal.sql("REPLACE INTO paces VALUES (?, ?)").run(event.pace.key, event.pace.usedUntil);
  }
}

function changesOf(
  { state, tries, mayRepeat }: Delivery,
  event: Exclude<OutboxEvent, { type: "notice.queued" }>,
  at: number,
): Partial<Delivery> {
  switch (event.type) {
    case "notice.sending":
      // Two intents in a row: the first one's sender died.
      return { state: "sending", tries: tries + 1, mayRepeat: mayRepeat || state === "sending" };
    case "notice.sent":
      return { state: "sent", receipt: event.receipt, reason: undefined };
    case "notice.deferred":
      return {
        state: "pending",
        reason: event.reason,
        dueAt: event.until,
        mayRepeat: mayRepeat || event.mayHaveArrived,
      };
    case "notice.failed":
      return { state: "failed", reason: event.reason };
    case "notice.dropped":
      return { state: "dropped", reason: event.reason };
    case "notice.revived":
      return { state: "pending", tries: 0, dueAt: at };
  }
}
