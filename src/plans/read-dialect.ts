import { findFrontMatter } from "../core/markdown.ts";
import { readMarkdown } from "./markdown/read-markdown.ts";
import type { ReadContext, Reading } from "./reading.ts";

/**
 * Reads a plan in whichever dialect it has, leaving what is wrong in `context`.
 * The structured dialects are loaded on demand, since their libraries cost more than reading most plans.
 */
export async function readDialect(text: string, context: ReadContext): Promise<Reading> {
  if (/\.json$/i.test(context.name) || /^\s*\{\s*"/.test(text)) {
    const { readJsonPlan } = await import("./structured/read-json-plan.ts");
    return readJsonPlan(text, context);
  }
  if (/\.ya?ml$/i.test(context.name)) {
    const { readYamlPlan } = await import("./structured/read-yaml-plan.ts");
    return readYamlPlan(text, context);
  }
  const { body, start, end } = findFrontMatter(text);
  if (/^todos:[^\S\r\n]*[\r\n]\s*-\s/im.test(body)) {
    const { readCursorPlan } = await import("./structured/cursor.ts");
    return readCursorPlan(text.slice(0, start) + body, text.slice(end), context);
  }
  return readMarkdown(text, context);
}
