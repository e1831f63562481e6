import type * as z from "zod";

/** What the reference says of a key, beside its type. Any keyword of JSON Schema may be set too. */
export interface Notes extends z.core.JSONSchema.JSONSchema {
  /** As a user would write it. It only tells: the code that uses the key applies it, and a test compares them. */
  default?: unknown;
  /** The flags that override the key. */
  flags?: string[];
  /** The page in docs/ that says more. */
  page?: string;
}

/** Apart from zod's own, which copies each schema that it describes and drops the default of a duration. */
export const settingNotes = new WeakMap<z.core.$ZodType, Notes>();

/** An optional key of the config. docs/reference/config.md and schema/config.schema.json are made from these. */
export function setting<Schema extends z.ZodType>(
  schema: Schema,
  description: string,
  notes: Notes = {},
): z.ZodOptional<Schema> {
  const key = schema.optional();
  settingNotes.set(key, { description, ...notes });
  return key;
}
