import { join } from "node:path";
import { parseSettings } from "../../config/parse-config.ts";
import { InputError } from "../../core/errors.ts";
import { readTextIfPresent } from "../../process/files.ts";
import { specFileOf } from "../project-names.ts";
import { findFlaws } from "./find-flaws.ts";
import { type Spec, specShape } from "./spec-schema.ts";

const specSchema = specShape.superRefine((spec, context) => {
  for (const { path, message, fix } of findFlaws(spec)) {
    context.addIssue({ code: "custom", path, message, params: { fix } });
  }
});

export function parseSpec(text: string, file: string): Spec {
  return parseSettings(text, file, specSchema, "docs/projects.md");
}

/** From the user's checkout, committed or not. What is wrong with it is returned, as the pinned contract may do. */
export function readSpec(root: string, project: string): Spec | InputError | undefined {
  const file = specFileOf(project);
  const text = readTextIfPresent(join(root, file));
  try {
    return text === undefined ? undefined : parseSpec(text, file);
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}
