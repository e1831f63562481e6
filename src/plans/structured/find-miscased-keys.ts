import type * as z from "zod";
import { keysAt } from "../../config/schema-keys.ts";

interface Miscased {
  path: PropertyKey[];
  meant: string;
}

/** Keys that differ from the schema's only in letter case. A schema that passes over unknown keys would drop them. */
export function findMiscasedKeys(schema: z.ZodType, root: unknown): Miscased[] {
  const knownByPlace = new Map<string, string[]>();

  function knownAt(path: PropertyKey[]): string[] {
    // All the items of a list have the same keys.
    const place = path.filter((key) => typeof key === "string").join();
    const known = knownByPlace.get(place) ?? keysAt(schema, path);
    knownByPlace.set(place, known);
    return known;
  }

  function search(value: unknown, path: PropertyKey[]): Miscased[] {
    if (typeof value !== "object" || value === null) return [];
    if (Array.isArray(value))
      return value.flatMap((item, index) => (Array.isArray(item) ? [] : search(item, [...path, index])));
    const known = knownAt(path);
    return Object.entries(value).flatMap(([key, part]) => {
      if (known.includes(key)) return search(part, [...path, key]);
      const meant = known.find((each) => each.toLowerCase() === key.toLowerCase());
      return meant === undefined || meant in value ? [] : [{ path: [...path, key], meant }];
    });
  }

  return search(root, []);
}
