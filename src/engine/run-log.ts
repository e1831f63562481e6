import type { StoredEvent } from "../journal/event.ts";
import type { Journal } from "../journal/journal.ts";
import type { EngineEvent } from "./state/events.ts";
import type { RunState } from "./state/run-state.ts";

export type Listener = (stored: StoredEvent<EngineEvent>) => void;

export interface Listeners {
  /** Hears of each event once it is durable. */
  listener: Listener;
  /**
   * Sees each event inside the transaction that writes it, after the projections, and may append to other streams.
   * For an event that another process wrote, that is the transaction which takes it in.
   */
  onWrite?: Listener;
}

/** Runs `write` and `onWrite` in one transaction, then tells the listener. */
export function writeEvents(
  journal: Journal,
  { listener, onWrite }: Listeners,
  write: () => StoredEvent<EngineEvent>[],
): StoredEvent<EngineEvent>[] {
  const written = journal.transaction(() => {
    const events = write();
    for (const stored of events) onWrite?.(stored);
    return events;
  });
  for (const stored of written) listener(stored);
  return written;
}

/** Keeps a run's state and its stream of the journal in step. */
export class RunLog {
  readonly #journal: Journal;
  readonly #state: RunState;
  readonly #listeners: Listeners;
  readonly #noted: EngineEvent[] = [];
  #lastSeq: number;

  /** The state must hold every event of the run up to `lastSeq`. */
  constructor(journal: Journal, state: RunState, lastSeq: number, listeners: Listeners) {
    this.#journal = journal;
    this.#state = state;
    this.#lastSeq = lastSeq;
    this.#listeners = listeners;
  }

  note(...events: EngineEvent[]): void {
    this.#noted.push(...events);
  }

  /**
   * In one transaction: takes in what other processes wrote, such as answers and cancels, writes the noted
   * events, then writes those of `follow`, which has applied them to the state itself.
   */
  commit(follow: (now: number) => EngineEvent[] = () => []): void {
    const { id } = this.#state.run;
    const now = Date.now();
    const noted = this.#noted.splice(0);
    const written = writeEvents(this.#journal, this.#listeners, () => {
      const foreign = this.#journal.read<EngineEvent>(id, this.#lastSeq);
      for (const { event, at } of foreign) this.#state.apply(event, at);
      for (const event of noted) this.#state.apply(event, now);
      return [
        ...foreign,
        ...this.#journal.append(id, noted, now),
        ...this.#journal.append(id, follow(now), now),
      ];
    });
    this.#lastSeq = written.at(-1)?.seq ?? this.#lastSeq;
  }
}
