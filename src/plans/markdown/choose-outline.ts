import type { ReadContext } from "../reading.ts";
import { type Heading, readTaskName, type TaskName } from "./headings.ts";
import type { Line } from "./lines.ts";
import type { Outline } from "./outline.ts";
import { outlineHeadings } from "./outline-headings.ts";
import { isRealHeading } from "./sections.ts";

export function chooseOutline(lines: Line[], headings: Heading[], context: ReadContext): Outline {
  const names = new Map<Heading, TaskName>();
  for (const heading of headings.filter(isRealHeading)) {
    const name = readTaskName(heading.text);
    if (name !== undefined) names.set(heading, name);
  }
  return outlineHeadings(lines, headings, names, context);
}
