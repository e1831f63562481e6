import type { Edit } from "../reading.ts";
import { DONE_WORD } from "../text/vocabulary.ts";
import { type Line, readBox } from "./lines.ts";

// Only at an end of the heading: a title such as "Show (done) on the badge" must not pass for done.
const DONE_MARK = new RegExp(
  String.raw`^\[x\]|(?:✅ ?(?:${DONE_WORD})|\[x\]|[[(](?:${DONE_WORD})[\])])$`,
  "iu",
);

export function tickBoxes(lines: Line[]): Edit[] {
  return lines.flatMap((line) => {
    const box = readBox(line);
    return box === undefined || box.ticked ? [] : [{ start: box.start, end: box.end, text: "x" }];
  });
}

/** How a task with no boxes is ticked. */
export function markHeading(line: Line): Edit {
  const words = line.text.trimEnd().replace(/\s#+$/, "").trimEnd();
  const end = line.offset + words.length;
  return { start: end, end, text: " [done]" };
}

export function hasDoneMark(heading: string): boolean {
  return heading !== withoutDoneMark(heading);
}

export function withoutDoneMark(heading: string): string {
  return heading.replace(DONE_MARK, "").trim();
}

/** The line as it reads with its box empty. */
export function untick(line: Line): string {
  const box = readBox(line);
  if (box === undefined) return line.text;
  return `${line.text.slice(0, box.start - line.offset)} ${line.text.slice(box.end - line.offset)}`;
}
