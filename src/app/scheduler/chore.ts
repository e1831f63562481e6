import type { Order } from "../detached/messages.ts";
import type { Session } from "../session.ts";

export interface ChoreContext {
  /** Shared by all chores, with its journal open. Do not close it or call `createJournal` on it. */
  session: Session;
  now: number;
  /** For `perform`: aborts when the scheduler stops, which waits for brief work to return. */
  halt?: AbortSignal;
}

/** Something to do at a time. It may be done twice at once, by `pawl tick` or by hand, so it takes its own lock. */
export type Chore = {
  /** Such as `loop:nightly`. A scheduler starts no chore while one with the same id is under way. */
  id: string;
  /** If the chore has ended and is listed again with the same time, the scheduler backs off before it tries again. */
  dueAt: number;
} & (
  | {
      /** Long work: a registered operation, run in a child process that outlives the scheduler. */
      order: Order;
      /** It runs no agent or check, so it does not wait for one of the limited places for children. */
      isUrgent?: boolean;
    }
  | {
      /** Brief work, done in the scheduler's own process. */
      perform(context: ChoreContext): void | Promise<void>;
    }
);

export interface ChoreSource {
  /** Such as `loops`. */
  name: string;
  /**
   * Each thing's next chore, due or not. Called whenever the journal changes, a chore falls due or ends, and twice
   * a minute, so it reads projection tables and writes nothing. If it throws, the other sources carry on.
   */
  list(context: ChoreContext): Chore[] | Promise<Chore[]>;
}
