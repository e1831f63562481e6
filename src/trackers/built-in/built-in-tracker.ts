import type { Journal } from "../../journal/journal.ts";
import { matchesQuery } from "../match-query.ts";
import type { Author, Change, CloseReason, Comment, Draft, Item, ItemQuery, Tracker } from "../tracker.ts";
import { noSuchItem, vetDraft, vetLabels, vetText } from "../vet.ts";
import { type ItemEvent, readChanges, readComments, readItem, selectItems } from "./item-store.ts";

/** Items as events in the journal. Each write reads and appends in one transaction. */
export class BuiltInTracker implements Tracker {
  readonly name = "the built-in tracker";
  readonly #journal: Journal;
  readonly #author: Author;
  readonly #now: () => number;

  constructor(journal: Journal, author: Author, now: () => number) {
    this.#journal = journal;
    this.#author = author;
    this.#now = now;
  }

  async list(query: ItemQuery = {}): Promise<Item[]> {
    const { state = "open", markerPrefix, createdSince = 0, updatedSince = 0 } = query;
    const where = ["created >= ? AND updated >= ?"];
    const values: unknown[] = [createdSince, updatedSince];
    if (markerPrefix !== undefined) {
      // A range, which the index serves: no character of a marker sorts after the tilde.
      where.push("marker BETWEEN ? AND ?");
      values.push(markerPrefix, `${markerPrefix}~`);
    } else if (state !== "all") {
      where.push("state = ?");
      values.push(state);
    }
    return selectItems(this.#journal, where.join(" AND "), ...values).filter((item) =>
      matchesQuery(item, query),
    );
  }

  async get(id: string): Promise<Item | undefined> {
    return readItem(this.#journal, id);
  }

  async findByMarker(marker: string): Promise<Item[]> {
    return selectItems(this.#journal, "marker = ?", marker).reverse();
  }

  async file(draft: Draft): Promise<{ item: Item; isNew: boolean }> {
    const { title, body, labels, parent, ...rest } = vetDraft(draft);
    const author = this.#author;
    const marker = author.trusted ? rest.marker : undefined;
    return this.#journal.transaction(() => {
      const filed = selectItems(this.#journal, "marker = ?", marker ?? null);
      const standing = filed.find(({ state }) => state === "open");
      if (standing !== undefined) return { item: standing, isNew: false };

      const target = parent === undefined ? undefined : this.#find(parent).id;
      const id = String(this.#journal.sql("SELECT coalesce(max(id), 0) + 1 FROM items").pluck().get());
      this.#append(id, [
        { type: "item.filed", id, author, title, body, source: marker, target },
        ...labels.map((label): ItemEvent => ({ type: "item.labeled", id, author, label })),
      ]);
      return { item: this.#find(id), isNew: true };
    });
  }

  async comments(id: string): Promise<Comment[]> {
    return readComments(this.#journal, this.#find(id).id);
  }

  async comment(id: string, body: string, marker?: string): Promise<void> {
    vetText(body, marker);
    const source = this.#author.trusted ? marker : undefined;
    this.#change(id, (_, by) => {
      const isThere =
        source !== undefined && readComments(this.#journal, id).some((c) => c.marker === source);
      return isThere ? [] : [{ type: "item.commented", ...by, body: body.trimEnd(), source }];
    });
  }

  async relabel(id: string, change: { add?: string[]; remove?: string[] }): Promise<void> {
    const add = vetLabels(change.add);
    const remove = vetLabels(change.remove).filter((label) => !add.includes(label));
    this.#change(id, ({ labels }, by) => [
      ...add
        .filter((label) => !labels.includes(label))
        .map((label): ItemEvent => ({ type: "item.labeled", ...by, label })),
      ...remove
        .filter((label) => labels.includes(label))
        .map((label): ItemEvent => ({ type: "item.unlabeled", ...by, label })),
    ]);
  }

  async close(id: string, reason: CloseReason): Promise<void> {
    this.#change(id, ({ state }, by) => (state === "closed" ? [] : [{ type: "item.closed", ...by, reason }]));
  }

  async reopen(id: string): Promise<void> {
    this.#change(id, ({ state }, by) => (state === "open" ? [] : [{ type: "item.reopened", ...by }]));
  }

  async history(id: string): Promise<Change[]> {
    return readChanges(this.#journal, this.#find(id).id);
  }

  async parent(id: string): Promise<Item | undefined> {
    return selectItems(this.#journal, "id = (SELECT parent FROM items WHERE id = ?)", this.#find(id).id)[0];
  }

  async children(id: string): Promise<Item[]> {
    return selectItems(this.#journal, "parent = ?", this.#find(id).id);
  }

  #find(id: string): Item {
    const item = readItem(this.#journal, id);
    if (item === undefined) throw noSuchItem(id);
    return item;
  }

  #change(id: string, decide: (item: Item, by: { id: string; author: Author }) => ItemEvent[]): void {
    this.#journal.transaction(() => {
      const item = this.#find(id);
      this.#append(item.id, decide(item, { id: item.id, author: this.#author }));
    });
  }

  #append(id: string, events: ItemEvent[]): void {
    this.#journal.append(`item-${id}`, events, this.#now());
  }
}
