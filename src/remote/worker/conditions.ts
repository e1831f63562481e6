import { EventEmitter, once } from "node:events";

/** Lets callers wait, first come first served, until some state suits them. */
export class Conditions {
  readonly #changes = new EventEmitter().setMaxListeners(0);

  /** Calls `take` now and after each change, until it gives something. Rejects with the signal's reason. */
  async until<T>(take: () => T | undefined, signal: AbortSignal): Promise<T> {
    for (;;) {
      const taken = take();
      if (taken !== undefined) return taken;
      await once(this.#changes, "change", { signal }).catch(() => signal.throwIfAborted());
    }
  }

  noteChange(): void {
    this.#changes.emit("change");
  }
}
