import * as z from "zod";
import { SECOND } from "../../core/duration.ts";
import { formatTime } from "../../core/time.ts";
import { matchesQuery } from "../match-query.ts";
import type { Change, Comment, Item, ItemQuery } from "../tracker.ts";
import { noSuchItem } from "../vet.ts";
import { isRefusal } from "./explain-failure.ts";
import type { GitHubClient } from "./github-client.ts";
import { commentShape, eventShape, type Issue, issueShape, splitMarker, timeShape } from "./issue-shapes.ts";
import type { Identify } from "./trust.ts";

/** On every issue that has a marker. GitHub's search lags and may be incomplete, so they are listed by this. */
export const MARKED_LABEL = "pawl";

// The REST API does not tell when a body was edited.
const LAST_EDIT = `query ($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { issue(number: $number) { lastEditedAt editor { login } } } }`;

const lastEditShape = z.object({
  repository: z.object({
    issue: z.object({
      lastEditedAt: timeShape.nullable(),
      editor: z.object({ login: z.string() }).nullable(),
    }),
  }),
});

/** Reads GitHub's issues as items. */
export class IssueReader {
  readonly #client: GitHubClient;
  readonly #identify: Identify;

  constructor(client: GitHubClient, identify: Identify) {
    this.#client = client;
    this.#identify = identify;
  }

  async list(query: ItemQuery = {}): Promise<Item[]> {
    const labels = [...(query.labels ?? []), ...(query.markerPrefix === undefined ? [] : [MARKED_LABEL])];
    // What was created since a time was also updated since then. GitHub counts in whole seconds.
    const since = Math.max(query.createdSince ?? 0, query.updatedSince ?? 0);
    const issues = await this.#client.list("/issues", issueShape, {
      state: query.state ?? "open",
      labels: labels.join(",") || undefined,
      since: since === 0 ? undefined : formatTime(since - SECOND),
      sort: "created",
      direction: "asc",
    });
    return (await this.#toItems(issues)).filter((item) => matchesQuery(item, query));
  }

  async get(id: string): Promise<Item | undefined> {
    const issue = await this.getIssue(id);
    return issue && this.toItem(issue);
  }

  async getIssue(id: string): Promise<Issue | undefined> {
    const issue = /^[1-9]\d{0,9}$/.test(id) ? await this.#getIfThere(`/issues/${id}`) : undefined;
    // GitHub redirects to an issue that has moved to another repository.
    return issue?.pull_request === undefined && String(issue?.number) === id ? issue : undefined;
  }

  async find(id: string): Promise<Item> {
    const item = await this.get(id);
    if (item === undefined) throw noSuchItem(id);
    return item;
  }

  async comments(id: string): Promise<(Comment & { id: string })[]> {
    await this.find(id);
    const comments: (Comment & { id: string })[] = [];
    for (const each of await this.#client.list(`/issues/${id}/comments`, commentShape)) {
      const author = await this.#identify(each.user, each.author_association);
      comments.push({
        id: each.id,
        ...splitMarker(each.body, author.trusted),
        author,
        createdAt: each.created_at,
      });
    }
    return comments;
  }

  async history(id: string): Promise<Change[]> {
    const item = await this.find(id);
    const changes: Change[] = [];
    for (const { event, actor, label, created_at: at } of await this.#client.list(
      `/issues/${id}/events`,
      eventShape,
    )) {
      if (label === MARKED_LABEL) continue;
      if ((event === "labeled" || event === "unlabeled") && label !== undefined)
        changes.push({ kind: event, label, at, author: await this.#identify(actor) });
      if (event === "closed" || event === "reopened" || event === "renamed")
        changes.push({
          kind: event === "renamed" ? "edited" : event,
          at,
          author: await this.#identify(actor),
        });
    }
    // Only its author and those with write access can edit it. An edit in the same second sorts last.
    if (!item.author.trusted) changes.push(...(await this.#findLastEdit(id)));
    return changes.sort((a, b) => a.at - b.at);
  }

  async parent(id: string): Promise<Item | undefined> {
    const item = await this.find(id);
    const issue = await this.#getIfThere(`/issues/${id}/parent`);
    return issue && this.#toRelative(issue, item);
  }

  async children(id: string): Promise<Item[]> {
    const item = await this.find(id);
    const children: Item[] = [];
    for (const issue of await this.#client.list(`/issues/${id}/sub_issues`, issueShape))
      children.push(await this.#toRelative(issue, item));
    return children.sort((a, b) => a.createdAt - b.createdAt);
  }

  async toItem(issue: Issue): Promise<Item> {
    const author = await this.#identify(issue.user, issue.author_association);
    const isDeclined = issue.state_reason === "not_planned" || issue.state_reason === "duplicate";
    const closing = {
      closedAs: isDeclined ? "not-planned" : "completed",
      closedAt: issue.closed_at ?? issue.updated_at,
    } as const;
    return {
      id: String(issue.number),
      url: issue.html_url,
      title: issue.title,
      ...splitMarker(issue.body, author.trusted),
      labels: issue.labels.filter((label) => label !== MARKED_LABEL),
      state: issue.state,
      ...(issue.state === "closed" && closing),
      author,
      createdAt: issue.created_at,
      updatedAt: issue.updated_at,
    };
  }

  /** A parent or a child may be in another repository, where its number means another issue. */
  async #toRelative(issue: Issue, { url = "" }: Item): Promise<Item> {
    const item = await this.toItem(issue);
    const home = issue.repository_url.split("/").slice(-2).join("/");
    return url.includes(`/${home}/issues/`) ? item : { ...item, id: `${home}#${item.id}`, marker: undefined };
  }

  /** One at a time, as GitHub asks. A row comes twice when the list shifts between two pages. */
  async #toItems(issues: Issue[]): Promise<Item[]> {
    const items = new Map<number, Item>();
    for (const issue of issues)
      if (issue.pull_request === undefined) items.set(issue.number, await this.toItem(issue));
    return [...items.values()];
  }

  async #findLastEdit(id: string): Promise<Change[]> {
    const { repository } = await this.#client.query(LAST_EDIT, lastEditShape, { number: Number(id) });
    const { lastEditedAt: at, editor } = repository.issue;
    return at === null
      ? []
      : [{ kind: "edited", at, author: await this.#identify(editor?.login ?? "ghost") }];
  }

  async #getIfThere(path: string): Promise<Issue | undefined> {
    try {
      return await this.#client.send(`GET ${path}`, issueShape);
    } catch (error) {
      if (!isRefusal(error, 404, 410)) throw error;
      // A repository that the token cannot see, or that has no issues, gives the same answers.
      await this.#client.send("GET /issues", z.unknown(), { per_page: 1 });
      return undefined;
    }
  }
}
