export type CloseReason = "completed" | "not-planned";

export interface Author {
  name: string;
  /** Whether their word carries authority: the operator, Pawl, or someone who may write to the repository. */
  trusted: boolean;
}

export interface Item {
  /** A whole number, as text. People see it as `#12`. A relative in another repository is `OWNER/NAME#12`. */
  id: string;
  url?: string;
  title: string;
  /** Without the marker. */
  body: string;
  /** In lower case. */
  labels: string[];
  state: "open" | "closed";
  closedAs?: CloseReason;
  author: Author;
  /** What the item was filed under. A marker from an untrusted author is dropped. */
  marker?: string;
  /** Epoch milliseconds, like every time here. */
  createdAt: number;
  updatedAt: number;
  closedAt?: number;
}

export interface Comment {
  body: string;
  author: Author;
  /** Set only on what Pawl wrote under a marker. An operator's answer has none. */
  marker?: string;
  createdAt: number;
}

/** One thing that someone did to an item. */
export type Change = { at: number; author: Author } & (
  | { kind: "labeled" | "unlabeled"; label: string }
  /** `edited`: its title or its body. */
  | { kind: "closed" | "reopened" | "edited" }
);

export interface Draft {
  title: string;
  body: string;
  labels?: string[];
  /** Names the cause, such as `pawl:loop:nightly:escalation:3fa9`. Letters, digits and `:._/-`, at most 200. */
  marker?: string;
  parent?: string;
}

/** Every part that is given must hold. */
export interface ItemQuery {
  /** By default, open. */
  state?: "open" | "closed" | "all";
  labels?: string[];
  markerPrefix?: string;
  createdSince?: number;
  updatedSince?: number;
}

/**
 * Where work items live. What was just filed is found at once by `get`, `findByMarker` and `file`; `list` may lag.
 * Any method may throw `TrackerUnreadable`. An id that names no item is an `InputError`, except in `get`.
 */
export interface Tracker {
  /** For messages, such as "the built-in tracker". */
  readonly name: string;
  /** Oldest first, and complete. */
  list(query?: ItemQuery): Promise<Item[]>;
  get(id: string): Promise<Item | undefined>;
  /** Open and closed items with this marker, newest first. If two were filed together, it closes and omits one. */
  findByMarker(marker: string): Promise<Item[]>;
  /** While an open item has the draft's marker, gives that item and files nothing. So it is safe to repeat. */
  file(draft: Draft): Promise<{ item: Item; isNew: boolean }>;
  /** Oldest first. */
  comments(id: string): Promise<Comment[]>;
  /** Adds nothing if the item has a comment with this marker. */
  comment(id: string, body: string, marker?: string): Promise<void>;
  /** Adds before it removes, so that a crash never leaves an item in no lane. */
  relabel(id: string, change: { add?: string[]; remove?: string[] }): Promise<void>;
  close(id: string, reason: CloseReason): Promise<void>;
  reopen(id: string): Promise<void>;
  /** Who labelled, edited, closed and reopened it, oldest first. */
  history(id: string): Promise<Change[]>;
  parent(id: string): Promise<Item | undefined>;
  /** Open and closed, oldest first. */
  children(id: string): Promise<Item[]>;
}

type TrackerFault = "credentials" | "access" | "rate-limit" | "unreachable" | "malformed";

/** The tracker itself cannot be read or written. It says nothing of any item. */
export class TrackerUnreadable extends Error {
  readonly fault: TrackerFault;
  /** What a person can do about it, as one sentence. */
  readonly fix: string;
  /** When a rate limit ends. */
  readonly retryAt: number | undefined;

  constructor(facts: { fault: TrackerFault; message: string; fix: string; retryAt?: number }) {
    super(facts.message);
    this.fault = facts.fault;
    this.fix = facts.fix;
    this.retryAt = facts.retryAt;
  }
}

export function refOf({ id }: Pick<Item, "id">): string {
  return id.includes("#") ? id : `#${id}`;
}
