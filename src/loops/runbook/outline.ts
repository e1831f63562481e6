import { findFrontMatter } from "../../core/markdown.ts";
import { markFences } from "../../plans/markdown/fences.ts";
import { BOLD_LEVEL, findHeadings } from "../../plans/markdown/headings.ts";
import { joinLines, type Line, splitLines } from "../../plans/markdown/lines.ts";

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
  /** The lines between the markers. */
  frontMatter?: Line[];
  /** What stands between that and the first section, without comments. */
  preface: Line[];
  /** In the order of the file, repeats included. */
  sections: Section[];
}

export function outlineRunbook(text: string): Outline {
  const blank = text.length - text.trimStart().length;
  const { body, start, end } = findFrontMatter(text.slice(blank));
  const frontMatterEnd = end === 0 ? 0 : blank + end;
  const lines = markFences(splitLines(text), { nesting: false, breaks: new Set(), frontMatterEnd });
  const headings = findSectionHeadings(lines);
  const readUpTo = (first: number, next?: { line: Line }): Line[] =>
    lines.slice(first, next && next.line.number - 1).filter(({ kind }) => kind !== "hidden");
  const isValue = ({ offset }: Line): boolean =>
    offset >= blank + start && offset < blank + start + body.length;
  return {
    frontMatter: end === 0 ? undefined : lines.filter(isValue),
    preface: readUpTo(0, headings[0]),
    sections: headings.map(({ title, line }, position) => {
      return { title, line, text: joinLines(readUpTo(line.number, headings[position + 1])) };
    }),
  };
}

/** `Proof (CI)` starts a section only where no other heading does, as it may be a part of one. */
function findSectionHeadings(lines: Line[]): Pick<Section, "title" | "line">[] {
  const headings = findHeadings(lines).filter(({ level }) => level !== BOLD_LEVEL);
  const taken = new Set(headings.map(({ text }) => TITLES.get(foldTitle(text))));
  return headings.flatMap(({ line, text }) => {
    const plain = TITLES.get(foldTitle(text));
    const lead = text.normalize("NFKC").split(QUALIFIER).map(foldTitle).find(Boolean);
    const title = plain ?? TITLES.get(lead ?? "");
    if (title === undefined || (plain === undefined && taken.has(title))) return [];
    taken.add(title);
    return [{ title, line }];
  });
}

/** Only the letters count, so `4. Scope and Bounds` is `Scope/bounds`. */
function foldTitle(title: string): string {
  const plain = title.normalize("NFKD").toLowerCase();
  return plain.replace(/\b(?:and|vs|versus)\b/g, "").replace(/\P{L}/gu, "");
}

const TITLES = new Map(SECTION_TITLES.map((title) => [foldTitle(title), title]));
const QUALIFIER = /[([:–—]| - /;
