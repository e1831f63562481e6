import { foldLabel } from "./labels.ts";
import type { Item, ItemQuery } from "./tracker.ts";

/** The meaning of a query. A tracker may narrow what it fetches, and leaves the last word to this. */
export function matchesQuery(item: Item, query: ItemQuery): boolean {
  const { state = "open", labels = [], markerPrefix, createdSince = 0, updatedSince = 0 } = query;
  return (
    (state === "all" || item.state === state) &&
    labels.every((label) => item.labels.includes(foldLabel(label))) &&
    (markerPrefix === undefined || item.marker?.startsWith(markerPrefix) === true) &&
    item.createdAt >= createdSince &&
    item.updatedAt >= updatedSince
  );
}
