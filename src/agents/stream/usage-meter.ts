import { addUsage, type Usage, usageSince } from "../../core/usage.ts";
import type { UsageEvent } from "./events.ts";

const OPEN_REQUEST_LIMIT = 64;

/** Works out one invocation's share from reports that repeat, overlap or span the whole conversation. */
export class UsageMeter {
  #spent: Usage = {};
  #totals: Usage = {};
  /** Requests that no `spent` covers yet: the recent ones by id, the older ones summed. */
  readonly #recent = new Map<string, Usage>();
  #older: Usage = {};

  record(event: UsageEvent): void {
    if (event.kind === "totals") {
      this.#totals = overlay(this.#totals, event.usage);
    } else if (event.kind === "spent") {
      this.#settle(event.usage);
    } else {
      this.#recent.set(event.id, event.usage);
      this.#foldOldest();
    }
  }

  /** The conversation's totals, given those from before this invocation. */
  totals(earlier: Usage): Usage {
    return overlay(earlier, this.#totals);
  }

  share(earlier: Usage): Usage {
    const growth = usageSince(this.#totals, hasShrunk(this.#totals, earlier) ? {} : earlier);
    return addUsage(addUsage(this.#spent, this.#unsettled()), growth);
  }

  #unsettled(): Usage {
    return [...this.#recent.values()].reduce(addUsage, this.#older);
  }

  #settle(usage: Usage): void {
    this.#spent = addUsage(this.#spent, overlay(this.#unsettled(), usage));
    this.#recent.clear();
    this.#older = {};
  }

  #foldOldest(): void {
    const [oldest] = this.#recent;
    if (oldest === undefined || this.#recent.size <= OPEN_REQUEST_LIMIT) return;
    this.#older = addUsage(this.#older, oldest[1]);
    this.#recent.delete(oldest[0]);
  }
}

/** Replaces the fields that the newer report knows. */
function overlay(older: Usage, newer: Usage): Usage {
  return { ...older, ...addUsage({}, newer) };
}

/** A total that went down was counted afresh, so all of it is new. */
function hasShrunk(totals: Usage, earlier: Usage): boolean {
  return Object.values(usageSince(earlier, { ...earlier, ...totals })).some((drop) => drop > 0);
}
