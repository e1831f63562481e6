import { basename } from "node:path";
import { buildPlan } from "./graph/build-plan.ts";
import { loadPlanText } from "./load-plan-text.ts";
import type { Plan } from "./plan.ts";
import { readDialect } from "./read-dialect.ts";
import type { ReadContext } from "./reading.ts";

interface ReadOptions {
  /** The plan's name in messages. */
  shownAs?: string;
  /** The absolute path of the user's checkout. */
  checkout?: string;
}

/** Reads a plan in any dialect. Throws an `InputError` that lists every problem. */
export async function readPlan(file: string, options: ReadOptions = {}): Promise<Plan> {
  const text = loadPlanText(file, options.shownAs ?? file);
  return parsePlan(text, file, options);
}

export async function parsePlan(text: string, name: string, options: ReadOptions = {}): Promise<Plan> {
  const context: ReadContext = { name, checkout: options.checkout, problems: [], warnings: [] };
  const reading = await readDialect(text, context);
  const title = reading.title === "" ? basename(name) : reading.title;
  return buildPlan({ ...reading, title }, context, options.shownAs ?? name);
}
