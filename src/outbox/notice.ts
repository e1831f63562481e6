/** Where a chat message came from, and so where news of it goes. */
export interface Origin {
  /** The name of a sink in the config, or its type. */
  channel: string;
  /** The chat, the Slack channel or the topic. */
  target: string;
  /** Chooses among several sinks of one type. */
  account?: string;
  messageId?: string;
  /** The thread that the message is in, or the message that it answers. */
  replyTo?: string;
}

/** An origin is a destination as it stands. Without a target, the sink's own is used. */
export type Destination = Pick<Origin, "channel"> & Partial<Origin>;

export const NOTICE_KINDS = ["status", "progress", "failure", "gate", "reminder", "ending"] as const;

/** Only `progress` is throttled. */
export type NoticeKind = (typeof NOTICE_KINDS)[number];

export interface Notice {
  /** Names the fact within its scope. Queueing the same key again adds nothing. */
  key: string;
  /** What it is about: `run:<id>`, `queue:<queue>:<task id>`, `project:<name>` or `loop:<name>`. */
  scope: string;
  kind: NoticeKind;
  /** Plain text, whose first line stands alone. */
  text: string;
  /** The gate that it asks about. Reminders follow while that is open. */
  gate?: string;
}

/** Who hears of a run or a task. */
export interface Audience {
  destinations: Destination[];
  /** The least time between two `progress` notices of one scope. */
  progressEveryMs?: number;
}

export type OutboxEvent = { id: string } & (
  | { type: "notice.queued"; notice: Notice; to: Destination }
  /** The intent. With no result after it, the notice may or may not have arrived. */
  | { type: "notice.sending"; sink: string; pace?: { key: string; usedUntil: number } }
  | { type: "notice.sent"; receipt?: string }
  | { type: "notice.deferred"; reason: string; until: number; mayHaveArrived: boolean }
  | { type: "notice.failed"; reason: string }
  | { type: "notice.dropped"; reason: string }
  /** The operator has a failed notice tried afresh. */
  | { type: "notice.revived" }
);

export const NOTICE_STATES = ["pending", "sending", "sent", "failed", "dropped"] as const;

/** One notice on its way to one destination. */
export interface Delivery {
  /** The same on every try, so that a receiver can tell a repeat. */
  id: string;
  notice: Notice;
  to: Destination;
  state: (typeof NOTICE_STATES)[number];
  queuedAt: number;
  tries: number;
  dueAt: number;
  /** An earlier try ended with no answer. */
  mayRepeat: boolean;
  reason?: string;
  /** The service's name for the message. */
  receipt?: string;
}

export const OUTBOX_STREAM = "outbox";

/** One conversation. Its notices leave in the order in which they were queued. */
export function laneOf({ channel, account, target }: Destination): string {
  return JSON.stringify([channel, account, target]);
}

export function describeDestination({ channel, target }: Destination): string {
  return target === undefined ? channel : `${channel}:${target}`;
}

export function newDelivery(
  { id, notice, to }: Pick<Delivery, "id" | "notice" | "to">,
  now: number,
): Delivery {
  return { id, notice, to, state: "pending", queuedAt: now, tries: 0, dueAt: now, mayRepeat: false };
}
