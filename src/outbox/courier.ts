import { setMaxListeners } from "node:events";
import { SECOND } from "../core/duration.ts";
import { type Drain, drainLane } from "./drain-lane.ts";
import { queueReminders } from "./gate-notices.ts";
import { listBusyLanes } from "./outbox-queries.ts";

const POLL_MS = 100;
const MOST_LANES = 16;

interface Patience {
  /** It stays for a notice that is due within this long. */
  waitMs: number;
  /** It leaves after this long, whatever is under way. */
  limitMs?: number;
}

/** Long enough for every service's rate limit and for two retries. */
export const SHORT_WAIT_MS = 3 * SECOND;

/** Delivers in the background. Lanes go side by side, so a service that hangs holds up only its own. */
export class Courier {
  readonly #drain: Drain;
  readonly #halt = new AbortController();
  readonly #underWay = new Map<string, Promise<void>>();
  /** When each lane with notices to send is next worth a look. */
  readonly #dueAt = new Map<string, number>();
  readonly #faults: unknown[] = [];
  #seenSeq = 0;
  #timer: NodeJS.Timeout | undefined;
  #wake = (): void => {};

  constructor(drain: Drain) {
    this.#drain = drain;
    setMaxListeners(MOST_LANES, this.#halt.signal);
  }

  start(): void {
    this.#timer = setInterval(() => this.#dispatch(), POLL_MS);
  }

  /** Has it try the lanes that had no route too, as is worth doing after a change of the config. */
  lookAgain(): void {
    this.#seenSeq = 0;
  }

  /** Cuts short what is under way. It stays in the outbox. */
  halt(): void {
    this.#halt.abort();
  }

  /** Sends what is left, then stops. It rejects if the journal could not be written. */
  async finish({ waitMs, limitMs }: Patience): Promise<void> {
    clearInterval(this.#timer);
    const limit = limitMs === undefined ? undefined : setTimeout(() => this.halt(), limitMs);
    while (!this.#halt.signal.aborted) {
      const nextAt = this.#dispatch();
      if (this.#underWay.size === 0 && nextAt > this.#drain.now() + waitMs) break;
      await this.#rest();
    }
    await Promise.all(this.#underWay.values());
    clearTimeout(limit);
    if (this.#faults.length > 0) throw this.#faults[0];
  }

  /** Starts the lanes that are due, and returns when the next of the others is. */
  #dispatch(): number {
    const { now } = this.#drain;
    let nextAt = Number.POSITIVE_INFINITY;
    try {
      this.#findNewLanes();
      for (const [lane, dueAt] of this.#dueAt) {
        if (this.#underWay.has(lane)) continue;
        if (dueAt <= now() && this.#underWay.size < MOST_LANES) this.#launch(lane);
        else nextAt = Math.min(nextAt, dueAt);
      }
    } catch (fault) {
      this.#fail(fault);
    }
    return nextAt;
  }

  /** Only what is new is read, so that a backlog with no sink costs nothing while the work goes on. */
  #findNewLanes(): void {
    const { journal, selection, now } = this.#drain;
    queueReminders(journal, now());
    const { seq } = journal.head();
    if (seq === this.#seenSeq) return;
    for (const lane of listBusyLanes(journal, selection, this.#seenSeq)) this.#dueAt.set(lane, 0);
    this.#seenSeq = seq;
  }

  #launch(lane: string): void {
    this.#dueAt.delete(lane);
    const turn = drainLane(this.#drain, lane, this.#halt.signal)
      .then((dueAt) => {
        if (dueAt !== undefined) this.#dueAt.set(lane, dueAt);
      })
      .catch((fault: unknown) => this.#fail(fault))
      .finally(() => {
        this.#underWay.delete(lane);
        this.#wake();
      });
    this.#underWay.set(lane, turn);
  }

  #fail(fault: unknown): void {
    this.#faults.push(fault);
    this.halt();
  }

  #rest(): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, POLL_MS);
      this.#wake = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }
}
