import * as z from "zod";

export type JsonSchema = z.core.JSONSchema.JSONSchema;

/** What a caller sends (`input`) or receives (`output`). A value that JSON Schema cannot describe is left open. */
export function jsonSchemaOf(schema: z.ZodType, io: "input" | "output"): JsonSchema {
  const { $schema: _dialect, ...described } = z.toJSONSchema(schema, { io, unrepresentable: "any" });
  return described;
}

export function fieldsOf({ properties = {} }: JsonSchema): Map<string, JsonSchema> {
  return new Map(
    Object.entries(properties).map(([name, field]) => [name, typeof field === "object" ? field : {}]),
  );
}
