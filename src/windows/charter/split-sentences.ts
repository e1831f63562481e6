import type { Block } from "./read-blocks.ts";
import { blank, type Range } from "./source-text.ts";
import { CODE_OR_COMMENT } from "./wording.ts";

/** A sentence, or a `<!-- pawl: ... -->` comment. */
export interface Piece extends Range {
  kind: "sentence" | "comment";
  /** Its Markdown, on one line. */
  text: string;
}

const PAWL_COMMENT = /^<!--\s*pawl\s*[:：]/i;
const ABBREVIATION = /(?:^|[^\p{L}.])(?:e\.g|i\.e|vs|cf|approx|mr|ms|dr)\.$/iu;
const FULL_STOP = String.raw`[.!?．！？][*_"'”’)]{0,6}(?=\s|$)|。|[．！？](?=[Ａ-Ｚ])`;
/** People who write one duty to a line often leave the full stops out. */
const NEW_DUTY = String.raw`[\r\n](?=[ \t]*(?:Never|Always|Do not|Don't|Run|Report|Update|Commit|Recite|I|The (?:agent|runner|operator)) )`;
const ENDING = new RegExp(`${FULL_STOP}|${NEW_DUTY}|\0`, "g");

export function splitSentences(block: Block): Piece[] {
  const pieces: Piece[] = [];
  const add = (kind: Piece["kind"], start: number, end: number): void => {
    const text = block.text
      .slice(start, end)
      .split(/[\r\n]+/)
      .map((line) => line.trim());
    pieces.push({ kind, start: block.start + start, end: block.start + end, text: text.join(" ") });
  };

  // In `outline`, nothing inside code or a comment can end a sentence, and a NUL always does.
  let outline = block.text.replace(CODE_OR_COMMENT, (all: string, ticks: unknown, _code, at: number) => {
    if (ticks !== undefined) return "x".repeat(all.length);
    if (block.isQuoted || !PAWL_COMMENT.test(all)) return blank(all);
    add("comment", at, at + all.length);
    return "\0".padEnd(all.length);
  });
  if (block.kind === "row") outline = outline.replace(/(?<!\\)\|/g, "\0");

  let start = 0;
  for (const end of [...findEndings(outline, block.kind), outline.length]) {
    const stretch = outline.slice(start, end).replace("\0", " ");
    const indent = stretch.length - stretch.trimStart().length;
    if (/[\p{L}\d]/u.test(stretch)) add("sentence", start + indent, start + stretch.trimEnd().length);
    start = end;
  }
  return pieces.sort((a, b) => a.start - b.start);
}

function findEndings(outline: string, kind: Block["kind"]): number[] {
  return [...outline.matchAll(kind === "heading" ? /\0/g : ENDING)].flatMap(({ 0: mark, index }) => {
    const before = outline.slice(Math.max(0, index - 8), index + 1);
    const goesOn = /^\s+(?:\p{Ll}|UTC|GMT|\w+\/)/u.test(outline.slice(index + mark.length, index + 40));
    const isShortened = ABBREVIATION.test(before) && !/\d ?ms\.$/i.test(before);
    return isShortened || (goesOn && /(?:\betc|[ap]\.m)\.$/i.test(before)) ? [] : [index + mark.length];
  });
}
