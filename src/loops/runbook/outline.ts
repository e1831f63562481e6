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
  /** In the order of the file, repeats included. */
  sections: Section[];
}

export function outlineRunbook(text: string): Outline {
  const lines = splitLines(text);
  const start = lines.findIndex((line) => !isBlank(line));
  if (!isMarker(lines[start])) return { sections: findSections(lines) };
  const end = lines.findIndex((line, index) => index > start && isMarker(line));
  if (end === -1) return { frontMatter: "unclosed", sections: findSections(lines) };
  return { frontMatter: lines.slice(start + 1, end), sections: findSections(lines.slice(end + 1)) };
}

function isMarker(line: Line | undefined): boolean {
  return line?.text.normalize("NFKC").trim() === "---";
}

function findSections(source: Line[]): Section[] {
  const lines = markFences(source, { nesting: false, breaks: new Set() });
  const headings = findHeadings(lines).flatMap(({ line, level, text }) => {
    const title = level === BOLD_LEVEL ? undefined : TITLES.get(foldTitle(text));
    return title === undefined ? [] : [{ title, line }];
  });
  const indexOf = ({ number }: Line): number => number - (lines[0]?.number ?? 1);
  return headings.map(({ title, line }, position) => {
    const next = headings[position + 1];
    const body = lines.slice(indexOf(line) + 1, next && indexOf(next.line));
    return { title, line, text: joinLines(body.filter(({ kind }) => kind !== "hidden")) };
  });
}

/** Only the letters count, so `4. Scope and Bounds` is `Scope/bounds`. */
function foldTitle(title: string): string {
  const plain = title.normalize("NFKD").toLowerCase();
  return plain.replace(/\b(?:and|vs|versus)\b/g, "").replace(/\P{L}/gu, "");
}

const TITLES = new Map(SECTION_TITLES.map((title) => [foldTitle(title), title]));
