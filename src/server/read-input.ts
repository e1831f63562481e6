import type { HonoRequest } from "hono";
import type * as z from "zod";
import { InputError, messageOf, type Problem } from "../core/errors.ts";
import { listSome, oneLine } from "../core/text.ts";
import { fieldsOf, type JsonSchema, jsonSchemaOf } from "./json-schema.ts";

const SEE_DESCRIPTION = "See /openapi.json for what it takes.";
const MOST_PROBLEMS = 20;

const BOOLEANS = new Map([
  ["", true],
  ["true", true],
  ["false", false],
]);

/** A request's path, query and body as one JSON object. */
export async function readInput(request: HonoRequest, schema: z.ZodType): Promise<Record<string, unknown>> {
  const fields = fieldsOf(jsonSchemaOf(schema, "input"));
  const isPost = request.method === "POST";
  const query = request.queries();
  if (isPost && Object.keys(query).length > 0)
    throw new InputError({ message: "A POST takes no query.", fix: "Put the fields in a JSON body." });

  const inPath = Object.entries<string>(request.param()).map(([name, value]) => [name, [value]]);
  return {
    ...(isPost ? parseBody(await request.text()) : {}),
    ...readTexts({ ...query, ...Object.fromEntries(inPath) }, fields),
  };
}

/** Why the input does not fit, if it does not. The operation parses it again, perhaps in another process. */
export function findMisfit(input: object, schema: z.ZodType): InputError | undefined {
  const parsed = schema.safeParse(input);
  if (!parsed.success) return new InputError(parsed.error.issues.slice(0, MOST_PROBLEMS).map(describeIssue));
  const described = jsonSchemaOf(schema, "input");
  const dropsFields = described.type === "object" && described.additionalProperties === undefined;
  return dropsFields ? findUnknownFields(input, fieldsOf(described)) : undefined;
}

function parseBody(text: string): object {
  const fix = "Send one JSON object.";
  let body: unknown;
  try {
    body = text.trim() === "" ? {} : JSON.parse(text);
  } catch (error) {
    throw new InputError({ message: `The body is not JSON: ${oneLine(messageOf(error))}.`, fix });
  }
  if (typeof body === "object" && body !== null && !Array.isArray(body)) return body;
  throw new InputError({ message: "The body is not a JSON object.", fix });
}

/** A URL holds only text, so the schema says what each value stands for. */
function readTexts(texts: Record<string, string[]>, fields: Map<string, JsonSchema>): object {
  const entries = Object.entries(texts).map(([name, values]) => {
    const type = fields.get(name)?.type;
    const [value = ""] = values;
    if (type === "array" || values.length > 1) return [name, values];
    if (type === "boolean") return [name, BOOLEANS.get(value) ?? value];
    const isNumber = (type === "number" || type === "integer") && value.trim() !== "";
    return [name, isNumber ? Number(value) : value];
  });
  return Object.fromEntries(entries);
}

/** The schema would drop a misspelt field, such as `dryrun`, and the operation would go ahead without it. */
function findUnknownFields(input: object, fields: Map<string, JsonSchema>): InputError | undefined {
  const strangers = Object.keys(input).filter((name) => !fields.has(name));
  if (strangers.length === 0) return undefined;
  return new InputError({
    message: `There is no field ${oneLine(listSome(strangers))}.`,
    fix: fields.size === 0 ? "Send none." : `The fields are ${[...fields.keys()].join(", ")}.`,
  });
}

function describeIssue(issue: z.core.$ZodIssue): Problem {
  const fix = issue.code === "custom" ? issue.params?.fix : undefined;
  return {
    message: `Bad value for ${issue.path.join(".") || "the input"}: ${oneLine(issue.message, 300)}.`,
    fix: fix ?? SEE_DESCRIPTION,
  };
}
