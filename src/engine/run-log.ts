import type { StoredEvent } from "../journal/event.ts";
import type { Journal } from "../journal/journal.ts";
import type { EngineEvent } from "./state/events.ts";
import type { RunState } from "./state/run-state.ts";

export type Listener = (stored: StoredEvent<EngineEvent>) => void;

/** Keeps a run's state and its stream of the journal in step. */
export class RunLog {
  readonly #journal: Journal;
  readonly #state: RunState;
  readonly #listener: Listener;
  readonly #noted: EngineEvent[] = [];
  #lastSeq: number;

  /** The state must hold every event of the run up to `lastSeq`. */
  constructor(journal: Journal, state: RunState, lastSeq: number, listener: Listener) {
    this.#journal = journal;
    this.#state = state;
    this.#lastSeq = lastSeq;
    this.#listener = listener;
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
    const written = this.#journal.transaction(() => {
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
    for (const stored of written) this.#listener(stored);
  }
}
