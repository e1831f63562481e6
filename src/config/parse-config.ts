import { isNode, LineCounter, parseDocument } from "yaml";
import type * as z from "zod";
import { InputError, type Problem } from "../core/errors.ts";
import { type Config, configSchema } from "./config-schema.ts";

export function parseConfig(text: string, file: string): Config {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  if (document.errors.length > 0) {
    const fix = "Correct the YAML: indent with spaces, and quote a value that holds a colon.";
    throw new InputError(
      document.errors.map(({ pos, message }) => ({ file, line: lineAt(pos[0]), message, fix })),
    );
  }

  // A key whose value is all commented out counts as absent.
  const value = document.toJS({ reviver: (_, each) => each ?? undefined });
  const result = configSchema.safeParse(value ?? {});
  if (result.success) return result.data;

  const problems = result.error.issues.map((issue): Problem => {
    const path = issue.code === "unrecognized_keys" ? [...issue.path, issue.keys[0]] : issue.path;
    const node = document.getIn(path, true);
    const line = isNode(node) && node.range ? lineAt(node.range[0]) : undefined;
    return { file, line, message: `${path.join(".") || "The file"}: ${issue.message}.`, fix: fixFor(issue) };
  });
  throw new InputError(problems);
}

function fixFor(issue: z.core.$ZodIssue): string {
  if (issue.code === "custom" && issue.params?.fix !== undefined) return String(issue.params.fix);
  if (issue.code === "unrecognized_keys" && issue.path.length === 0) {
    return `Use one of these keys: ${Object.keys(configSchema.shape).join(", ")}.`;
  }
  return "Correct it; docs/configuration.md describes each key.";
}
