import * as z from "zod";
import { digestOf } from "../../core/digest.ts";
import { MINUTE } from "../../core/duration.ts";
import {
  type CloseReason,
  type Draft,
  type Item,
  refOf,
  type Tracker,
  TrackerUnreadable,
} from "../tracker.ts";
import { noSuchItem, vetDraft, vetLabels, vetText } from "../vet.ts";
import { isRefusal } from "./explain-failure.ts";
import { readFiling } from "./filing-store.ts";
import { IssueReader, MARKED_LABEL } from "./issue-reader.ts";
import { commentShape, issueShape, labelsShape, withMarker } from "./issue-shapes.ts";
import { createIdentify } from "./trust.ts";
import { type Writer, writeOnce } from "./write-once.ts";

// In place of its own marker, so that its closing is never read as a person's answer.
const DUPLICATE_MARKER = "pawl:duplicate";

// Further apart, both are open because a person reopened the older one.
const SAME_MOMENT_MS = 10 * MINUTE;

export class GitHubTracker extends IssueReader implements Tracker {
  readonly name: string;
  readonly #writer: Writer;

  /** `trusted` are accounts that count although they have no write access of their own. */
  constructor(writer: Writer, trusted: string[]) {
    super(writer.client, createIdentify(writer.client, trusted));
    this.name = `the issues of ${writer.client.address.repository}`;
    this.#writer = writer;
  }

  async findByMarker(marker: string): Promise<Item[]> {
    const items = await this.#listFiledUnder(marker);
    return items.filter((item) => item.marker === marker);
  }

  async file(given: Draft): Promise<{ item: Item; isNew: boolean }> {
    const { title, body, labels, marker, parent } = vetDraft(given);
    const { client } = this.#writer;
    if (parent !== undefined) await this.find(parent);
    const create = async (): Promise<Item> =>
      this.toItem(
        await client.send("POST /issues", issueShape, {
          title,
          body: withMarker(body, marker),
          labels: marker === undefined ? labels : [...labels, MARKED_LABEL],
        }),
      );
    const { item, isNew } =
      marker === undefined ? { item: await create(), isNew: true } : await this.#fileOnce(marker, create);
    // Also on a repeat, as the first call may have died here.
    if (parent !== undefined && (await this.parent(item.id)) === undefined)
      await this.#adopt(parent, item.id);
    return { item, isNew };
  }

  async comment(id: string, body: string, marker?: string): Promise<void> {
    vetText(body, marker);
    await this.find(id);
    const create = (): Promise<{ id: string }> =>
      this.#writer.client.send(`POST /issues/${id}/comments`, commentShape, {
        body: withMarker(body, marker),
      });
    if (marker === undefined) return void (await create());
    await writeOnce(this.#writer, {
      id: this.#filingId(id, marker),
      find: async ([made]) =>
        made === undefined ? (await this.comments(id)).find((each) => each.marker === marker) : { id: made },
      create,
    });
  }

  async relabel(id: string, change: { add?: string[]; remove?: string[] }): Promise<void> {
    const { client } = this.#writer;
    const wanted = vetLabels(change.add);
    const remove = vetLabels(change.remove).filter((label) => !wanted.includes(label));
    const { labels } = await this.find(id);
    const add = wanted.filter((label) => !labels.includes(label));
    // Each is its own request. Setting the whole list would undo a change that someone made meanwhile.
    if (add.length > 0) await client.send(`POST /issues/${id}/labels`, labelsShape, { labels: add }, true);
    for (const name of remove.filter((label) => labels.includes(label))) {
      await client
        .send(`DELETE /issues/${id}/labels/{name}`, labelsShape, { name })
        .catch((error: unknown) => {
          if (!isRefusal(error, 404)) throw error;
        });
    }
  }

  close(id: string, reason: CloseReason): Promise<void> {
    return this.#setState(id, "closed", reason === "completed" ? "completed" : "not_planned");
  }

  reopen(id: string): Promise<void> {
    return this.#setState(id, "open", "reopened");
  }

  async #setState(id: string, state: Item["state"], reason: string): Promise<void> {
    if ((await this.find(id)).state === state) return;
    await this.#writer.client.send(`PATCH /issues/${id}`, issueShape, { state, state_reason: reason });
  }

  async #fileOnce(marker: string, create: () => Promise<Item>): Promise<{ item: Item; isNew: boolean }> {
    const find = async (): Promise<Item | undefined> =>
      (await this.#listFiledUnder(marker)).find(({ state }) => state === "open");
    const { value: filed, isNew } = await writeOnce(this.#writer, {
      id: this.#filingId(marker),
      find,
      create,
    });
    if (!filed.author.trusted) throw this.#ownWordIgnored(filed);
    if (!isNew) return { item: filed, isNew };

    // Another machine may have filed it meanwhile. The filing stands if this look fails: the next one will tell.
    const standing = await find().catch((error: unknown) => {
      if (!(error instanceof TrackerUnreadable)) throw error;
    });
    const item = standing ?? filed;
    return { item, isNew: item.id === filed.id };
  }

  /** Those that GitHub lists, and those that the journal knows of, whoever GitHub says wrote them. Newest first. */
  async #listFiledUnder(marker: string): Promise<Item[]> {
    const listed = await this.list({ state: "all", markerPrefix: marker });
    const items = listed.filter((item) => item.marker === marker);
    for (const id of readFiling(this.#writer.journal, this.#filingId(marker)).made) {
      const item = items.some((each) => each.id === id) ? undefined : await this.get(id);
      if (item === undefined || item.marker === DUPLICATE_MARKER) continue;
      items.push(item.author.trusted ? { ...item, marker } : item);
    }
    return this.#closeDuplicates(items.sort((a, b) => Number(b.id) - Number(a.id)));
  }

  /** No lock spans machines, so whichever sees two that were filed together keeps the oldest. Returns what is left. */
  async #closeDuplicates(items: Item[]): Promise<Item[]> {
    const open = items.filter(({ state, author }) => state === "open" && author.trusted);
    const oldest = open.pop();
    if (oldest === undefined) return items;
    const duplicates = open.filter(({ createdAt }) => createdAt - oldest.createdAt <= SAME_MOMENT_MS);
    for (const { id, body } of duplicates) {
      await this.#writer.client.send(`PATCH /issues/${id}`, issueShape, {
        body: withMarker(`Duplicate of ${refOf(oldest)}.\n\n${body}`, DUPLICATE_MARKER),
        state: "closed",
        state_reason: "not_planned",
      });
    }
    return items.filter((item) => !duplicates.includes(item));
  }

  async #adopt(parent: string, child: string): Promise<void> {
    const issue = await this.getIssue(child);
    if (issue === undefined) throw noSuchItem(child);
    await this.#writer.client.send(`POST /issues/${parent}/sub_issues`, z.unknown(), {
      sub_issue_id: Number(issue.id),
    });
  }

  #filingId(...names: string[]): string {
    const { api, repository } = this.#writer.client.address;
    return digestOf([api, repository.toLowerCase(), ...names]);
  }

  #ownWordIgnored(item: Item): TrackerUnreadable {
    const { name } = item.author;
    return new TrackerUnreadable({
      fault: "access",
      message: `Pawl filed ${refOf(item)} as ${name}, who has no write access, so its own markers would not count.`,
      fix: `Give ${name} write access or, if it is an app, list it under github.trust.`,
    });
  }
}
