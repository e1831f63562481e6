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
  isHeading: boolean;
  /** It is the first sentence of a list item. */
  isItem: boolean;
  isQuoted: boolean;
}

export interface Clauses extends Pick<Blocks, "openFence"> {
  clauses: Clause[];
  /** Comments that belong to no sentence. */
  strays: Piece[];
}

export function readClauses(source: SourceText, from: number): Clauses {
  const { blocks, openFence } = readBlocks(source, from);
  const clauses: Clause[] = [];
  const strays: Piece[] = [];
  const lastOf = new Map<Block | undefined, Clause>();
  let outline: { level: number; heading: Clause }[] = [];
  const attach = (comment: Piece): void => {
    const owner = clauses.at(-1);
    if (owner !== undefined && belongsTo(owner, comment)) owner.comment = comment;
    else strays.push(comment);
  };

  for (const block of blocks) {
    const isHeading = block.kind === "heading";
    const opensSection = isHeading && !block.isQuoted;
    if (opensSection) outline = outline.filter(({ level }) => level < block.level);
    const headings = outline.map(({ heading }) => heading);

    for (const piece of splitSentences(block)) {
      if (piece.kind === "comment") {
        attach(piece);
        continue;
      }
      const item = lastOf.has(block) ? undefined : block.item;
      const clause: Clause = {
        source,
        sentence: piece,
        headings,
        leadIn: lastOf.get(item?.after),
        isHeading,
        isItem: item !== undefined,
        isQuoted: block.isQuoted,
      };
      clauses.push(clause);
      lastOf.set(block, clause);
      if (opensSection) outline.push({ level: block.level, heading: clause });
    }
  }
  return { clauses, strays, openFence };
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
