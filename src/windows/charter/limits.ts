import { DAY } from "../../core/duration.ts";

export const MAX_SOURCE_BYTES = 256 * 1024;
export const MAX_FRONT_MATTER_LENGTH = 8 * 1024;
export const MAX_TENETS = 16;
export const MAX_CLAUSES = 1000;
/** The grammar reads no longer sentence. One can still be bound, or marked informative. */
export const MAX_SENTENCE_LENGTH = 1000;
export const MAX_INSTANCES_PER_DUTY = 5000;
export const MAX_LENGTH_MS = 366 * DAY;
