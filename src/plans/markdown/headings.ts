import { withoutBold } from "../text/inline.ts";
import { TASK_ID, TASK_WORD } from "../text/vocabulary.ts";
import { isListItem, type Line } from "./lines.ts";

/** A line that is all bold stands for a heading below every real one. */
export const BOLD_LEVEL = 7;

export interface Heading {
  line: Line;
  level: number;
  text: string;
}

export interface TaskName {
  /** Empty for `Task: title`. */
  id: string;
  title: string;
}

const ATX = /^ {0,3}(#{1,6})(?:\s+|(?=[^\s#!]{2}))(\S.*)$/;
const BOLD = /^\*\*[^*]+\*\*/;
const DECORATION = String.raw`^(?:\[[ xX]\]|[^\p{L}\d]){0,12}(?:\d+\.\s+)?`;
const SEPARATOR = String.raw`(?:\s*[:：.)\]、–—-]+\s*|\s+|$|(?=[(（]))`;
const NUMBER = String.raw`(?:${TASK_ID})(?:-\d+)?`;
const NUMBERED_TASK = new RegExp(`${DECORATION}(?:${TASK_WORD})[\\s#№-]*(${NUMBER})${SEPARATOR}(.*)$`, "iu");
const LETTERED_TASK = new RegExp(
  `${DECORATION}(?:${TASK_WORD})(?: ([a-z]|[ivx]+))?\\s*[:：–—]\\s*(.+)$`,
  "iu",
);
const SERIES = new RegExp(`${DECORATION}(\\p{L}{1,20}\\s+|\\p{Lo}{1,6}|)(${NUMBER})${SEPARATOR}(.*)$`, "u");

/** The heading on a line, whether or not the line is inside a fence. */
export function readHeading(line: Line, next?: Line): Heading | undefined {
  const atx = ATX.exec(line.text);
  if (atx !== null) {
    const [, marks = "", text = ""] = atx;
    return { line, level: marks.length, text: withoutBold(text.trimEnd().replace(/\s#+$/, "")) };
  }
  if (BOLD.test(line.text)) return { line, level: BOLD_LEVEL, text: withoutBold(line.text) };
  if (next === undefined || !/^(?:={3,}|-{3,})\s*$/.test(next.text) || isListItem(line)) return undefined;
  // Dashes under a line are more often a rule that lacks its blank line than an underline.
  if (next.text.startsWith("-") && readTaskName(line.text) === undefined) return undefined;
  const text = line.text.trim();
  return text === "" ? undefined : { line, level: next.text.startsWith("=") ? 1 : 2, text };
}

export function findHeadings(lines: Line[]): Heading[] {
  return lines.flatMap((line, index) =>
    line.kind === "prose" ? (readHeading(line, lines[index + 1]) ?? []) : [],
  );
}

/** Reads `Task 3: title`, in any language that has a known word for a task. */
export function readTaskName(text: string): TaskName | undefined {
  const plain = text.replace(/[０-９]/g, (digit) => digit.normalize("NFKC"));
  if (/^(?:tasks|tâches|tareas|tarefas|aufgaben)\b/i.test(plain)) return undefined;
  const match = NUMBERED_TASK.exec(plain) ?? LETTERED_TASK.exec(plain);
  return match === null ? undefined : { id: match[1] ?? "", title: match[2]?.trim() ?? "" };
}

/** Reads `Step 3: title`, `US-001: title` or `3. title`. The word is empty for the last two. */
export function readSeriesName(text: string): (TaskName & { word: string }) | undefined {
  const match = SERIES.exec(text);
  if (match === null) return undefined;
  const [, word = "", id = "", title = ""] = match;
  return { word: word.trim().toLowerCase(), id, title: title.trim() };
}
