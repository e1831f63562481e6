import { Conditions } from "./conditions.ts";

interface SlotWish {
  /** The slot that the task had before. */
  home?: number;
  /** Wait for that one, though others are free. */
  insists?: boolean;
}

/** A worker's agent workspaces, numbered from 1, and the task in each. */
export class Slots {
  readonly #all: number[];
  readonly #tasks = new Map<number, string>();
  readonly #conditions = new Conditions();

  constructor(count: number) {
    this.#all = Array.from({ length: count }, (_, index) => index + 1);
  }

  get tasks(): string[] {
    return [...this.#tasks.values()];
  }

  find({ home, insists }: SlotWish): number | undefined {
    const free = this.#all.filter((slot) => !this.#tasks.has(slot));
    // After a restart with fewer jobs, it may be no slot at all.
    if (home === undefined || !this.#all.includes(home)) return free[0];
    if (free.includes(home)) return home;
    return insists ? undefined : free[0];
  }

  /** Undefined if the signal aborts first. */
  take(task: string, wish: SlotWish, signal: AbortSignal): Promise<number | undefined> {
    const take = (): number | undefined => {
      const slot = this.find(wish);
      if (slot !== undefined) this.#tasks.set(slot, task);
      return slot;
    };
    return this.#conditions.until(take, signal).catch(() => undefined);
  }

  release(slot: number): void {
    this.#tasks.delete(slot);
    this.#conditions.noteChange();
  }
}
