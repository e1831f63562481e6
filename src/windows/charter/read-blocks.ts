import MarkdownIt, { type Token } from "markdown-it";
import { blank, type SourceText } from "./source-text.ts";

/** A run of prose. A code fence yields none. */
export interface Block {
  kind: "heading" | "paragraph" | "row" | "html";
  /** The source from `start` on, with the marks of lists, quotes and headings blanked. */
  text: string;
  start: number;
  /** It is a quotation or indented code, and so never a duty. */
  isQuoted: boolean;
  /** A heading's, from 1. */
  level: number;
  /** It is the first row of a table. */
  isHeader?: boolean;
  /** For the first paragraph of a list item: the block that comes just before its list. */
  item?: { after: Block | undefined };
}

// Only the block structure is needed, since inline tokens carry no positions.
const markdown = new MarkdownIt({ html: true, maxNesting: 1000 });
markdown.core.ruler.disable(["inline", "linkify", "replacements", "smartquotes", "text_join"]);

const KINDS: Record<string, Block["kind"]> = {
  heading_open: "heading",
  paragraph_open: "paragraph",
  tr_open: "row",
  html_block: "html",
  code_block: "paragraph",
};
const CONTAINER_MARKS = /^(?:[ \t>]|(?:[-+*]|\d{1,9}[.)])(?=[ \t]))*(?:#{1,6}(?=\s)|\[[ xX]\](?=\s))?/;
const ALERT = /^[ \t>]*\[!\w+\]/;

export interface Blocks {
  blocks: Block[];
  /** A fence that is never closed, and so makes code of the rest of the file. */
  openFence?: { line: number; mark: string };
}

export function readBlocks(source: SourceText, from: number): Blocks {
  const text = blank(source.text.slice(0, from)) + source.text.slice(from);
  const tokens = markdown.parse(text.slice(source.startOfLine(0)), {});
  const blocks: Block[] = [];
  const listsAfter: (Block | undefined)[] = [];
  const quotes: boolean[] = [];

  for (const [index, token] of tokens.entries()) {
    const [firstLine = 0, endLine = 0] = token.map ?? [];
    const start = source.startOfLine(firstLine);
    const readLines = (): string => text.slice(start, source.startOfLine(endLine));
    // An alert, such as `> [!IMPORTANT]`, is the author's own voice and no quotation.
    if (token.type === "blockquote_open") quotes.push(!ALERT.test(readLines()));
    if (token.type === "blockquote_close") quotes.pop();
    if (token.type.endsWith("_list_open"))
      listsAfter.push(isProse(tokens[index - 1]) ? blocks.at(-1) : undefined);
    if (token.type.endsWith("_list_close")) listsAfter.pop();

    const kind = KINDS[token.type];
    if (kind === undefined) continue;
    blocks.push({
      kind,
      text: blankMarks(readLines(), kind),
      start,
      isQuoted: quotes.includes(true) || token.type === "code_block",
      level: Number(token.tag.slice(1)),
      isHeader: tokens[index - 1]?.type === "thead_open",
      item: tokens[index - 1]?.type === "list_item_open" ? { after: listsAfter.at(-1) } : undefined,
    });
  }
  return { blocks, openFence: findOpenFence(tokens.at(-1)) };
}

function findOpenFence(last: Token | undefined): Blocks["openFence"] {
  if (last?.type !== "fence" || last.map === null) return undefined;
  const [first, end] = last.map;
  // A closed fence spans its content and two lines more.
  const lines = last.content.replace(/\n$/, "").split("\n").length;
  return last.content.trim() !== "" && end - first < lines + 2
    ? { line: first + 1, mark: last.markup }
    : undefined;
}

function isProse(token: Token | undefined): boolean {
  return token?.type === "paragraph_close" || token?.type === "heading_close";
}

function blankMarks(lines: string, kind: Block["kind"]): string {
  const text = lines
    .replace(ALERT, blank)
    .replace(CONTAINER_MARKS, blank)
    .replace(/(?<=[\r\n])[ \t]*>[ \t>]*/g, blank);
  if (kind === "heading") return text.replace(/(?<=[\r\n])[ \t]*[=-]+\s*$|(?<=\s)#+\s*$/, blank);
  return kind === "html" ? text.replace(/<(pre|code|script|style)\b[\s\S]*?(<\/\1>|$)/gi, blank) : text;
}
