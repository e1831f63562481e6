import { addUsage, type Usage } from "../../core/usage.ts";

/** A sum of usage that remembers what it leaves out. */
export interface Spend extends Usage {
  /** Invocations whose cost is unknown, and so not in `costUsd`. */
  unpriced: number;
}

export const NO_SPEND: Spend = { unpriced: 0 };

export function addSpend(spend: Spend, usage: Usage): Spend {
  return { ...addUsage(spend, usage), unpriced: spend.unpriced + (usage.costUsd === undefined ? 1 : 0) };
}
