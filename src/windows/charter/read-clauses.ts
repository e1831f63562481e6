import { type Block, type Blocks, readBlocks } from "./read-blocks.ts";
import type { SourceText } from "./source-text.ts";
import { type Piece, splitSentences } from "./split-sentences.ts";

/** A sentence in its context. */
export interface Clause {
  source: SourceText;
  sentence: Piece;
  /** The `pawl:` comment that follows it. */
  comment?: Piece;
  /** The headings above it, outermost first. */
  headings: Clause[];
  /** The sentence or heading that comes just before its list. */
  leadIn?: Clause;
  /** The header cells of its table. */
  columns: Clause[];
  isHeading: boolean;
  /** It is a first-level heading that opens the file. */
  isTitle: boolean;
  /** It is the first sentence of a list item. */
  isItem: boolean;
  isQuoted: boolean;
}

interface Clauses extends Pick<Blocks, "openFence"> {
  clauses: Clause[];
  /** Comments that belong to no sentence. */
  strays: Piece[];
}

type Setting = Pick<Clause, "source" | "headings" | "columns">;

export function readClauses(source: SourceText, from: number): Clauses {
  const { blocks, openFence } = readBlocks(source, from);
  const found: Found = { clauses: [], strays: [], lastOf: new Map() };
  let outline: { level: number; heading: Clause }[] = [];
  let columns: Clause[] = [];

  for (const block of blocks) {
    const opensSection = block.kind === "heading" && !block.isQuoted;
    if (opensSection) outline = outline.filter(({ level }) => level < block.level);
    if (block.kind !== "row" || block.isHeader) columns = [];

    const added = addBlock(
      block,
      { source, headings: outline.map(({ heading }) => heading), columns },
      found,
    );
    if (block.isHeader) columns = added;
    if (opensSection) outline.push(...added.map((heading) => ({ level: block.level, heading })));
  }
  return { clauses: found.clauses, strays: found.strays, openFence };
}

interface Found extends Pick<Clauses, "clauses" | "strays"> {
  lastOf: Map<Block | undefined, Clause>;
}

/** Returns the block's own clauses. */
function addBlock(block: Block, setting: Setting, { clauses, strays, lastOf }: Found): Clause[] {
  const first = clauses.length;
  const isHeading = block.kind === "heading";
  for (const piece of splitSentences(block)) {
    if (piece.kind === "comment") {
      const owner = clauses.at(-1);
      if (owner !== undefined && belongsTo(owner, piece)) owner.comment = piece;
      else strays.push(piece);
      continue;
    }
    const item = lastOf.has(block) ? undefined : block.item;
    const clause: Clause = {
      ...setting,
      sentence: piece,
      leadIn: lastOf.get(item?.after),
      isHeading,
      isTitle: isHeading && block.level === 1 && clauses.length === 0,
      isItem: item !== undefined,
      isQuoted: block.isQuoted,
    };
    clauses.push(clause);
    lastOf.set(block, clause);
  }
  return clauses.slice(first);
}

/** A comment on a line of its own between two sentences could mean either, so it means neither. */
function belongsTo({ source, sentence, comment: earlier }: Clause, comment: Piece): boolean {
  if (earlier !== undefined) return false;
  const gap = source.text.slice(sentence.end, comment.start);
  if (/^[^\S\r\n]*$/.test(gap)) return true;
  const following = source.text.slice(comment.end, comment.end + 200);
  const endsParagraph = /^[ \t]*(?:$|(?:\r\n|\r(?!\n)|\n)[ \t]*(?:$|[\r\n]|[-+*#]+ |\d+[.)] ))/.test(
    following,
  );
  return /^[ \t]*(?:\r\n?|\n)[ \t]*$/.test(gap) && endsParagraph;
}
