import type { ChoreSource } from "./chore.ts";

/** All that `pawl serve` and `pawl tick` drive. */
export const CHORE_SOURCES: ChoreSource[] = [];
