import type { Delivery } from "../protocol.ts";

// A coordinator asks within seconds of a start.
const MOST_REMEMBERED = 10_000;

type Fate = "taken" | "disowned";

/** Settles each delivery once, so that work which a coordinator sends again never runs twice. */
export class Deliveries {
  readonly #fates = new Map<string, Fate>();

  /** Returns whether that is its fate. The first call decides. */
  settle({ id, runId, tryNumber }: Delivery, fate: Fate): boolean {
    const key = JSON.stringify([id, runId, tryNumber]);
    if (!this.#fates.has(key)) this.#fates.set(key, fate);
    const [oldest = key] = this.#fates.keys();
    if (this.#fates.size > MOST_REMEMBERED) this.#fates.delete(oldest);
    return this.#fates.get(key) === fate;
  }
}
