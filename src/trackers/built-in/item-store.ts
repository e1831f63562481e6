import type { StoredEvent } from "../../journal/event.ts";
import type { Journal, Projection } from "../../journal/journal.ts";
import { readRecords } from "../../journal/read-records.ts";
import type { Author, Change, CloseReason, Comment, Item } from "../tracker.ts";

// `source` is the marker and `target` the parent: the journal never masks fields of those names.
export type ItemEvent = { id: string; author: Author } & (
  | { type: "item.filed"; title: string; body: string; source?: string; target?: string }
  | { type: "item.commented"; body: string; source?: string }
  | { type: "item.labeled" | "item.unlabeled"; label: string }
  | { type: "item.closed"; reason: CloseReason }
  | { type: "item.reopened" }
);

export const itemProjection: Projection = {
  name: "items",
  tables: ["items", "item_notes"],
  migrations: [
    `CREATE TABLE items (
       id INTEGER PRIMARY KEY, state TEXT NOT NULL, marker TEXT, parent INTEGER,
       created INTEGER NOT NULL, updated INTEGER NOT NULL, record TEXT NOT NULL);
     CREATE INDEX items_by_state ON items (state);
     CREATE INDEX items_by_marker ON items (marker);
     CREATE INDEX items_by_parent ON items (parent);
     CREATE TABLE item_notes (seq INTEGER PRIMARY KEY, item INTEGER NOT NULL, kind TEXT NOT NULL, record TEXT NOT NULL);
     CREATE INDEX item_notes_by_item ON item_notes (item, kind, seq);`,
  ],
  apply(journal, stored) {
    if (!stored.event.type.startsWith("item.")) return;
    const { event, at, seq } = stored as StoredEvent<ItemEvent>;
    if (event.type === "item.filed") return insertItem(journal, event, at);

    const before = readItem(journal, event.id);
    if (before === undefined) throw new Error(`Event ${seq} is about an item that was never filed.`);
    const item = { ...reduceItem(before, event, at), updatedAt: at };
    journal
      .sql("UPDATE items SET state = ?, updated = ?, record = ? WHERE id = ?")
      .run(item.state, at, JSON.stringify(item), item.id);
    journal
      .sql("INSERT INTO item_notes VALUES (?, ?, ?, ?)")
      .run(
        seq,
        item.id,
        event.type === "item.commented" ? "comment" : "change",
        JSON.stringify(noteOf(event, at)),
      );
  },
};

type Filing = Extract<ItemEvent, { type: "item.filed" }>;
type Update = Exclude<ItemEvent, Filing>;

function insertItem(journal: Journal, event: Filing, at: number): void {
  const { id, title, body, author, source: marker, target: parent } = event;
  const item: Item = {
    id,
    title,
    body,
    author,
    marker,
    labels: [],
    state: "open",
    createdAt: at,
    updatedAt: at,
  };
  journal
    .sql("INSERT INTO items VALUES (?, 'open', ?, ?, ?, ?, ?)")
    .run(Number(id), marker ?? null, parent ?? null, at, at, JSON.stringify(item));
}

function reduceItem(item: Item, event: Update, at: number): Item {
  switch (event.type) {
    case "item.commented":
      return item;
    case "item.labeled":
      return { ...item, labels: [...item.labels, event.label] };
    case "item.unlabeled":
      return { ...item, labels: item.labels.filter((label) => label !== event.label) };
    case "item.closed":
      return { ...item, state: "closed", closedAs: event.reason, closedAt: at };
    case "item.reopened":
      return { ...item, state: "open", closedAs: undefined, closedAt: undefined };
  }
}

function noteOf(event: Update, at: number): Comment | Change {
  const { author } = event;
  switch (event.type) {
    case "item.commented":
      return { body: event.body, marker: event.source, author, createdAt: at };
    case "item.labeled":
      return { kind: "labeled", label: event.label, author, at };
    case "item.unlabeled":
      return { kind: "unlabeled", label: event.label, author, at };
    case "item.closed":
      return { kind: "closed", author, at };
    case "item.reopened":
      return { kind: "reopened", author, at };
  }
}

export function readItem(journal: Journal, id: string): Item | undefined {
  return selectItems(journal, "id = ?", id)[0];
}

/** `where` is SQL of Pawl's own, never a user's text. */
export function selectItems(journal: Journal, where: string, ...values: unknown[]): Item[] {
  return readRecords(journal, `SELECT record FROM items WHERE ${where} ORDER BY id`, ...values);
}

export function readComments(journal: Journal, id: string): Comment[] {
  return readRecords(journal, NOTES, id, "comment");
}

export function readChanges(journal: Journal, id: string): Change[] {
  return readRecords(journal, NOTES, id, "change");
}

const NOTES = "SELECT record FROM item_notes WHERE item = ? AND kind = ? ORDER BY seq";
