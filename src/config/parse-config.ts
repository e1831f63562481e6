import type * as z from "zod";
import { InputError, type Problem } from "../core/errors.ts";
import { suggest } from "../core/suggest.ts";
import { type Config, configSchema } from "./config-schema.ts";
import { lineFinder } from "./line-finder.ts";
import { MOST_PROBLEMS, offsetOf, readYaml, type YamlOptions } from "./read-yaml.ts";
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
  options: YamlOptions = {},
): z.output<Schema> {
  const lineAt = lineFinder(text);
  const yaml = readYaml(text, { ...options, dropsEmptyKeys: true });
  if ("faults" in yaml)
    throw new InputError(
      yaml.faults.map(({ offset, cause, fix }) => ({
        file,
        line: lineAt(offset),
        message: `${cause}.`,
        fix,
      })),
    );

  const result = schema.safeParse(yaml.value ?? {});
  if (result.success) return result.data;

  const misfits = result.error.issues.flatMap((issue) => pathsOf(issue).map((path) => ({ issue, path })));
  const problems = misfits.slice(0, MOST_PROBLEMS).map(({ issue, path }): Problem => {
    const cause = issue.code === "unrecognized_keys" ? "There is no such key" : issue.message;
    return {
      file,
      line: lineAt(offsetOf(yaml.document, path)),
      message: `${path.join(".") || "The file"}: ${cause}.`,
      fix: fixFor(issue, path, schema, manual),
    };
  });
  throw new InputError(problems.toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0)));
}

function pathsOf(issue: z.core.$ZodIssue): PropertyKey[][] {
  return issue.code === "unrecognized_keys" ? issue.keys.map((key) => [...issue.path, key]) : [issue.path];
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
  if (issue.code === "invalid_type" && issue.expected === "object" && path.length === 0)
    return "Write each setting as `key: value`, with a plain colon and a space after it.";
  return `Correct it; ${manual} describes each key.`;
}
