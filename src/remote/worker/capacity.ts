import type { ActivitySlotInfo, CustomSlotSupplier, SlotPermit } from "@temporalio/worker";
import { Conditions } from "./conditions.ts";

export type SlotSupplier = CustomSlotSupplier<ActivitySlotInfo>;

/**
 * One limit over several task queues. A poll that is merely open must not count, or a worker with one job
 * could listen to only one queue. So each queue has one open poll while there is room, and a worker that
 * fills up may still be handed one activity from each of its other queues, which then waits for a workspace.
 */
export class Capacity {
  readonly #most: number;
  readonly #used = new Set<SlotPermit>();
  readonly #released = new WeakSet<SlotPermit>();
  readonly #conditions = new Conditions();

  constructor(most: number) {
    this.#most = most;
  }

  /** For a queue that other workers serve too: work is left there while this one is full. */
  forSharedQueue(): SlotSupplier {
    let open: SlotPermit | undefined;
    const take = (): SlotPermit | undefined => {
      if (open !== undefined || this.#used.size >= this.#most) return undefined;
      open = {};
      return open;
    };
    const closePoll = (permit: SlotPermit): SlotPermit => {
      if (permit === open) open = undefined;
      return permit;
    };
    return {
      type: "custom",
      reserveSlot: (_context, signal) => this.#conditions.until(take, signal),
      tryReserveSlot: () => null,
      markSlotUsed: ({ permit }) => this.#use(closePoll(permit)),
      releaseSlot: ({ permit }) => this.#release(closePoll(permit)),
    };
  }

  /** For the worker's own queue, which it always answers. Only the attempts that come that way count. */
  forOwnQueue(): SlotSupplier {
    return {
      type: "custom",
      reserveSlot: async () => ({}),
      tryReserveSlot: () => null,
      markSlotUsed: ({ permit, slotInfo }) => {
        if (slotInfo.activityType === "attempt") this.#use(permit);
      },
      releaseSlot: ({ permit }) => this.#release(permit),
    };
  }

  /** The SDK does not wait for either call, so news of a release can come before that of the use. */
  #use(permit: SlotPermit): void {
    if (!this.#released.has(permit)) this.#used.add(permit);
    this.#conditions.noteChange();
  }

  #release(permit: SlotPermit): void {
    this.#released.add(permit);
    this.#used.delete(permit);
    this.#conditions.noteChange();
  }
}
