import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument } from "yaml";
import type * as z from "zod";
import { InputError, messageOf, type Problem } from "../core/errors.ts";
import { suggest } from "../core/suggest.ts";
import { type Config, configSchema } from "./config-schema.ts";
import { keysAt } from "./schema-keys.ts";

export function parseConfig(text: string, file: string): Config {
  return parseSettings(text, file, configSchema);
}

/** Reads YAML or JSON, and gives each problem its line. */
export function parseSettings<Schema extends z.ZodObject>(
  text: string,
  file: string,
  schema: Schema,
  manual = "docs/reference/config.md",
): z.output<Schema> {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  if (document.errors.length > 0) {
    const fix = "Correct the YAML: indent with spaces, and quote a value that holds a colon.";
    throw new InputError(
      document.errors.map(({ pos, message }) => ({ file, line: lineAt(pos[0]), message, fix })),
    );
  }

  const result = schema.safeParse(valueIn(document, file) ?? {});
  if (result.success) return result.data;

  const problems = result.error.issues.flatMap((issue) =>
    pathsOf(issue).map((path): Problem => {
      const offset = offsetOf(document, path);
      const cause = issue.code === "unrecognized_keys" ? "There is no such key" : issue.message;
      const message = `${path.join(".") || "The file"}: ${cause}.`;
      return { file, line: lineAt(offset), message, fix: fixFor(issue, path, schema, manual) };
    }),
  );
  throw new InputError(problems.toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0)));
}

function valueIn(document: Document, file: string): unknown {
  try {
    // A key whose value is all commented out counts as absent.
    return document.toJS({ reviver: (_, each) => each ?? undefined });
  } catch (error) {
    // An alias has no anchor, or aliases expand without bound.
    throw new InputError({ file, message: `${messageOf(error)}.`, fix: "Quote a value that starts with *." });
  }
}

function pathsOf(issue: z.core.$ZodIssue): PropertyKey[][] {
  return issue.code === "unrecognized_keys" ? issue.keys.map((key) => [...issue.path, key]) : [issue.path];
}

/** Where a key or an item is written or, if it is missing, the nearest one that holds it. */
function offsetOf(document: Document, path: PropertyKey[]): number {
  if (path.length === 0) return 0;
  const above = path.slice(0, -1);
  const parent = document.getIn(above, true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
    : document.getIn(path, true);
  return isNode(node) && node.range ? node.range[0] : offsetOf(document, above);
}

function fixFor(issue: z.core.$ZodIssue, path: PropertyKey[], schema: z.ZodObject, manual: string): string {
  if (issue.code === "custom" && issue.params?.fix !== undefined) return String(issue.params.fix);
  if (issue.code === "unrecognized_keys") {
    const known = keysAt(schema, issue.path);
    const meant = suggest(String(path.at(-1)), known);
    return meant === undefined ? `Use one of these keys: ${known.join(", ")}.` : `Did you mean ${meant}?`;
  }
  if (issue.code === "invalid_type" && issue.path.join() === "budget")
    return "Name its scope, as in `budget: { run: 5 }`.";
  return `Correct it; ${manual} describes each key.`;
}
