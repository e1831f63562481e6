import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { configSchema } from "../../src/config/config-schema.ts";
import { durationSchema } from "../../src/config/duration-schema.ts";
import { type Notes, settingNotes } from "../../src/config/setting.ts";
import { fieldsOf } from "../../src/server/json-schema.ts";

const DURATION: Notes = { title: "duration", pattern: "^\\d+(\\.\\d+)?\\s*[A-Za-z]+$" };

/** What may stand for a map, each with a value by which to find out whether it does. */
const SHORTHANDS: [sample: unknown, shape: Notes][] = [
  ["name", { type: "string" }],
  [true, { const: true }],
  [false, { const: false }],
];

/** The config as JSON Schema, with the notes on each key. A queue's keys refer to the repository's. */
export function shapeConfig(): Notes {
  const root = z.toJSONSchema(configSchema, {
    io: "input",
    override({ zodSchema, jsonSchema }) {
      if (zodSchema instanceof z.ZodPipe) describePipe(zodSchema, jsonSchema);
      Object.assign(jsonSchema, settingNotes.get(zodSchema));
    },
  });
  const queue = fieldsOf(root).get("queues")?.additionalProperties;
  const ofQueue = (typeof queue === "object" && queue.properties) || {};
  for (const [key, shape] of fieldsOf(root))
    if (isDeepStrictEqual(shape, ofQueue[key])) ofQueue[key] = { $ref: `#/properties/${key}` };
  return root;
}

/** For editors, whose strict validators refuse keywords that they do not know. */
export function publishConfigSchema(): string {
  const standard = (key: string, value: unknown): unknown =>
    key === "flags" || key === "page" ? undefined : value;
  return `${JSON.stringify(shapeConfig(), standard, 2)}\n`;
}

/** zod describes only the long form of a value that is preprocessed, so an editor would refuse `checks: npm test`. */
function describePipe(pipe: z.ZodPipe, shape: Notes): void {
  if (pipe.out === durationSchema.out) Object.assign(shape, DURATION);
  if (shape.type !== "array" && shape.type !== "object") return;
  const shorthands =
    shape.type === "array"
      ? [shape.items as Notes]
      : SHORTHANDS.filter(([sample]) => pipe.safeParse(sample).success).map(([, short]) => short);
  const anyOf = [...shorthands, { ...shape }];
  for (const keyword of Object.keys(shape)) delete shape[keyword];
  shape.anyOf = anyOf;
}
