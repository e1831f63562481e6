import type { Destination, Notice } from "./notice.ts";

/** What a sink is handed. Its text is masked and printable, and is otherwise anybody's. */
export interface Message extends Pick<Notice, "scope" | "kind" | "text" | "gate"> {
  /** The same on every try. */
  id: string;
  to: Destination;
  /** An earlier try may have arrived. */
  mayRepeat: boolean;
}

export type SendResult =
  | { is: "sent"; receipt?: string }
  | { is: "deferred"; reason: string; mayHaveArrived: boolean; retryAfterMs?: number }
  /** The same request would be refused again. */
  | { is: "refused"; reason: string };

/** A service's rate limit: `burst` messages at once, and one more every `everyMs`. */
export interface Pace {
  /** What the limit is counted against. */
  key: string;
  everyMs: number;
  burst: number;
}

/** A message that is in a channel, by the service's name for it and, if Pawl sent it, by its notice's id. */
export interface MessageRef {
  to: Destination;
  receipt?: string;
  id?: string;
}

export type Reading =
  /** With no text, the service confirms only that the message is there. */
  | { is: "found"; text?: string; author?: string; sentAt?: number; mayBeReformatted?: boolean }
  | { is: "gone" }
  /** The service has no way to tell. */
  | { is: "unsupported"; reason: string }
  | { is: "unreachable"; reason: string };

export interface Sink {
  /** Why nothing can go to this destination as things stand, such as a token that is not set. */
  findObstacle(to: Destination): string | undefined;
  paceOf(to: Destination): Pace | undefined;
  /** One try. It never rejects, and ends soon after `signal` aborts. */
  send(message: Message, signal: AbortSignal): Promise<SendResult>;
  /** Asks the service for a message again, and changes nothing that a reader sees. It ends as `send` does. */
  readBack(message: MessageRef, signal: AbortSignal): Promise<Reading>;
}
