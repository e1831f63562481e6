import { markFences } from "../../plans/markdown/fences.ts";
import { BOLD_LEVEL, findHeadings } from "../../plans/markdown/headings.ts";
import { isBlank, joinLines, type Line, splitLines } from "../../plans/markdown/lines.ts";

export const SECTION_TITLES = [
  "Intent",
  "Sources of truth",
  "Candidate selection",
  "Scope/bounds",
  "Proof",
  "Autonomous-vs-approval boundary",
  "Escalation",
  "Recovery",
  "Next-run state",
  "Retirement condition",
] as const;

export type SectionTitle = (typeof SECTION_TITLES)[number];

export interface Section {
  title: SectionTitle;
  /** Its heading. */
  line: Line;
  /** Without comments. */
  text: string;
}

export interface Outline {
  /** The lines between the markers. Absent when there is none, and `unclosed` when it has no end. */
  frontMatter?: Line[] | "unclosed";
  /** What stands between that and the first section, without comments. */
  preface: Line[];
  /** In the order of the file, repeats included. */
  sections: Section[];
}

export function outlineRunbook(text: string): Outline {
  const lines = splitLines(text);
  const start = lines.findIndex((line) => !isBlank(line));
  if (!isMarker(lines[start])) return outlineBody(lines);
  const end = lines.findIndex((line, index) => index > start && isMarker(line));
  if (end === -1) return { frontMatter: "unclosed", ...outlineBody(lines), preface: [] };
  return { frontMatter: lines.slice(start + 1, end), ...outlineBody(lines.slice(end + 1)) };
}

function isMarker(line: Line | undefined): boolean {
  return line?.text.normalize("NFKC").trim() === "---";
}

function outlineBody(source: Line[]): Pick<Outline, "preface" | "sections"> {
  const lines = markFences(source, { nesting: false, breaks: new Set() });
  const headings = findHeadings(lines).flatMap(({ line, level, text }) => {
    const title = level === BOLD_LEVEL ? undefined : TITLES.get(foldTitle(text));
    return title === undefined ? [] : [{ title, line }];
  });
  const indexOf = ({ number }: Line): number => number - (lines[0]?.number ?? 1);
  const readUpTo = (start: number, next?: { line: Line }): Line[] =>
    lines.slice(start, next && indexOf(next.line)).filter(({ kind }) => kind !== "hidden");
  const sections = headings.map(({ title, line }, position) => {
    return { title, line, text: joinLines(readUpTo(indexOf(line) + 1, headings[position + 1])) };
  });
  return { preface: readUpTo(0, headings[0]), sections };
}

/** Only the letters count, so `4. Scope and Bounds` is `Scope/bounds`. */
function foldTitle(title: string): string {
  const plain = title.normalize("NFKD").toLowerCase();
  return plain.replace(/\b(?:and|vs|versus)\b/g, "").replace(/\P{L}/gu, "");
}

const TITLES = new Map(SECTION_TITLES.map((title) => [foldTitle(title), title]));
