import type * as z from "zod";
import type { Problem } from "../../core/errors.ts";
import type { Edit, Findings } from "../reading.ts";
import { findMiscasedKeys } from "./find-miscased-keys.ts";

export type Path = readonly PropertyKey[];

/** A JSON or YAML document that remembers where its parts are. */
export interface Source {
  value: unknown;
  /** The line of the part at `path`, or of the nearest part that holds it. */
  lineOf(path: Path): number;
  /** The edit that sets one key of the object at `path`. */
  set(path: Path, key: string, value: string | boolean): Edit;
}

/** The part at `path` if it fits the schema. Otherwise every misfit becomes a problem. */
export function parsePart<Shape>(
  schema: z.ZodType<Shape>,
  part: { source: Source; value: unknown; path: Path },
  findings: Findings,
): Shape | undefined {
  const result = schema.safeParse(part.value);
  const miscased = findMiscasedKeys(schema, part.value).map(({ path, meant }) => ({
    line: part.source.lineOf([...part.path, ...path]),
    message: `The key ${String(path.at(-1))} is not read, as keys are case-sensitive.`,
    fix: `Write it as ${meant}.`,
  }));
  if (result.success) {
    for (const { line, message, fix } of miscased)
      findings.warnings.push({ line, message: `${message} ${fix}` });
    return result.data;
  }
  // A key that seems to be missing is most often one of those.
  const misfits = result.error.issues.map((issue) => explainIssue(issue, part.source, part.path));
  findings.problems = findings.problems.concat(miscased.length > 0 ? miscased : misfits);
  return undefined;
}

function explainIssue(issue: z.core.$ZodIssue, source: Source, base: Path): Problem {
  const path = [...base, ...issue.path];
  const place = path.map((key) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`)).join("");
  const unknownKeys = issue.code === "unrecognized_keys" ? issue.keys : [];
  return {
    line: source.lineOf([...path, ...unknownKeys.slice(0, 1)]),
    message: `${place === "" ? "The plan" : place.replace(/^\./, "")}: ${issue.message}.`,
    fix:
      unknownKeys.length > 0 ? "Correct the key's spelling, or remove it." : "Give it a value of that form.",
  };
}
