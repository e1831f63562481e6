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

export interface Sink {
  /** Why nothing can go to this destination as things stand, such as a token that is not set. */
  findObstacle(to: Destination): string | undefined;
  paceOf(to: Destination): Pace | undefined;
  /** One try. It never rejects, and ends soon after `signal` aborts. */
  send(message: Message, signal: AbortSignal): Promise<SendResult>;
}
