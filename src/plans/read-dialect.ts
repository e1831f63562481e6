import { readMarkdown } from "./markdown/read-markdown.ts";
import type { ReadContext, Reading } from "./reading.ts";

export async function readDialect(text: string, context: ReadContext): Promise<Reading> {
  return readMarkdown(text, context);
}
