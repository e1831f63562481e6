import * as z from "zod";

const MOST_ITEMS = 10_000;

/** One value where a list is expected reads as a list of one. */
export function listOf<T extends z.ZodType>(item: T, most = MOST_ITEMS): z.ZodType<z.output<T>[]> {
  return z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(item).max(most));
}
