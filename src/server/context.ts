import type { Session } from "../app/session.ts";
import type { Mask } from "../core/secrets.ts";

/** What every part of the HTTP app is given. */
export interface ServerContext {
  /** Open for the server's life, for the event stream and metrics. Each operation opens one of its own. */
  session: Session;
  token: string;
  mask: Mask;
  now(): number;
  /** Aborts when the server begins to stop. */
  stopping: AbortSignal;
  log(line: string): void;
}
