import * as z from "zod";

type Shape = z.core.JSONSchema.JSONSchema;

/** The keys that a schema takes in the map at a path. */
export function keysAt(schema: z.ZodType, path: PropertyKey[]): string[] {
  let shapes = variantsOf(z.toJSONSchema(schema, { unrepresentable: "any" }));
  for (const key of path)
    shapes = shapes.flatMap((shape) =>
      variantsOf(shape.properties?.[String(key)] ?? shape.additionalProperties),
    );
  return [...new Set(shapes.flatMap((shape) => Object.keys(shape.properties ?? {})))];
}

function variantsOf(shape: Shape | boolean | undefined): Shape[] {
  if (typeof shape !== "object") return [];
  const variants = shape.anyOf ?? shape.oneOf;
  if (variants !== undefined) return variants.flatMap(variantsOf);
  // A list is stepped into by an index, as a record is by any name.
  return [shape.items === undefined ? shape : { additionalProperties: [shape.items].flat()[0] }];
}
