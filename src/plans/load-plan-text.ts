import { readInputFile } from "../config/read-input-file.ts";
import { InputError } from "../core/errors.ts";
import { MAX_PLAN_BYTES } from "./limits.ts";

export function loadPlanText(file: string, shownAs: string): string {
  const text = readInputFile(file, shownAs, { noun: "plan", largestBytes: MAX_PLAN_BYTES });
  if (text !== undefined) return text;
  throw new InputError({
    file: shownAs,
    message: "There is no such file.",
    fix: "Check the path of the plan.",
  });
}
