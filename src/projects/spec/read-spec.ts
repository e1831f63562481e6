import { join } from "node:path";
import { parseSettings } from "../../config/parse-config.ts";
import { CONFIG_INPUT, readInputFile } from "../../config/read-input-file.ts";
import { InputError } from "../../core/errors.ts";
import { specFileOf } from "../project-names.ts";
import { findFlaws } from "./find-flaws.ts";
import { type Spec, specShape } from "./spec-schema.ts";

const specSchema = specShape.superRefine((spec, context) => {
  for (const { path, message, fix } of findFlaws(spec)) {
    context.addIssue({ code: "custom", path, message, params: { fix } });
  }
});

export function parseSpec(text: string, file: string): Spec {
  return parseSettings(text, file, specSchema, "docs/projects.md", { keepsNumbersAsWritten: true });
}

/** From the user's checkout, committed or not. What is wrong with it is returned, as the pinned contract may do. */
export function readSpec(root: string, project: string): Spec | InputError | undefined {
  const file = specFileOf(project);
  try {
    const text = readInputFile(join(root, file), file, { ...CONFIG_INPUT, noun: "spec" });
    return text === undefined ? undefined : parseSpec(text, file);
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}
