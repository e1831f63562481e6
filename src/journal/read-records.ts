import type { Journal } from "./journal.ts";

/** Parses the one column of JSON that a query selects. */
export function readRecords<T>(journal: Journal, query: string, ...values: unknown[]): T[] {
  const statement = journal.sql(query).pluck();
  return (statement.all(...values) as string[]).map((record) => JSON.parse(record));
}
