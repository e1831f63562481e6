import type * as z from "zod";
import type { Problem } from "../../core/errors.ts";
import type { Edit, Findings, Reading } from "../reading.ts";

export type Path = readonly PropertyKey[];

/** A JSON or YAML document that remembers where its parts are. */
export interface Source {
  value: unknown;
  /** The line of the part at `path`, or of the nearest part that holds it. */
  lineOf(path: Path): number;
  /** The edit that sets one key of the object at `path`. */
  set(path: Path, key: string, value: string | boolean): Edit;
}

/** The reading of a plan whose problems are in the findings. */
export const UNREADABLE: Reading = {
  dialect: "yaml",
  title: "",
  context: "",
  links: [],
  tasks: [],
  edges: [],
  parents: [],
};

/** The part at `path` if it fits the schema. Otherwise every misfit becomes a problem. */
export function parsePart<Shape>(
  schema: z.ZodType<Shape>,
  part: { source: Source; value: unknown; path: Path },
  findings: Findings,
): Shape | undefined {
  const result = schema.safeParse(part.value);
  for (const issue of result.error?.issues ?? [])
    findings.problems.push(explainIssue(issue, part.source, part.path));
  return result.data;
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
