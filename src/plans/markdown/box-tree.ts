import { withoutBold } from "../text/inline.ts";
import { TASK_WORD } from "../text/vocabulary.ts";
import type { Heading } from "./headings.ts";
import { type Box, contentOf, indentOf, isBlank, isListItem, isRule, type Line, readBox } from "./lines.ts";
import { enterSection, isRealHeading } from "./sections.ts";

/** A checkbox, with the lines that describe it. */
export interface BoxNode {
  head: Line;
  box: Box;
  /** The number or id that its text starts with. */
  label?: string;
  title: string;
  starred: boolean;
  parallel: boolean;
  body: Line[];
  /** The box that it is indented under. */
  outer?: BoxNode;
  sections: Heading[];
  preamble: string[];
}

const LABEL = new RegExp(
  String.raw`^(?:(?:${TASK_WORD})\s*(\d+(?:\.\d+)*[a-zA-Z]?)|\[?(T-?\d+(?:\.\d+)*(?:-?[a-zA-Z]|-\d+)?)\]?|(\d+(?:\.\d+)+[a-z]?|\d+[a-z]?(?=[.):])))` +
    String.raw`[.):：]?(\\?\*)?(?:\s+(?:[–—-]\s+)?|$|(?=\p{Lo}))`,
  "u",
);
const ANY_CASE_TASK_WORD = new RegExp(`^(?:${TASK_WORD})(?=\\s*\\d)`, "iu");
const LOWER_CASE_PREFIX = /(?<=^\[?)t(?=-?\d)/;
// Anywhere but after the number, `(p)` may be a part of the title.
const PARALLEL = /(?:^|\s)(?:\[[Pp]\]|\(P\)|(?<=^[\d.]{1,20} )\(p\))(?=\s|\[|$)/;
const MAX_PREAMBLE_LINES = 8;

/** Every checkbox of a plan, in order. */
export function findBoxNodes(lines: Line[], headings: Heading[]): BoxNode[] {
  const headingAt = new Map(headings.filter(isRealHeading).map((heading) => [heading.line, heading]));
  const nodes: BoxNode[] = [];
  let place: Pick<BoxNode, "sections" | "preamble"> = { sections: [], preamble: [] };
  let open: BoxNode[] = [];
  for (const [index, line] of lines.entries()) {
    const heading = headingAt.get(line);
    const box = readBox(line);
    if (heading !== undefined) {
      place = { sections: enterSection(place.sections, heading), preamble: [heading.text] };
      open = [];
    } else if (box !== undefined) {
      open = open.filter((outer) => indentOf(outer.head) + 1 < indentOf(line));
      const node = { head: line, box, ...readWords(line, box), body: [], outer: open.at(-1), ...place };
      nodes.push(node);
      open.push(node);
    } else {
      open = open.filter((node) => describes(line, node, lines[index - 1]));
      open.at(-1)?.body.push(line);
      const beforeTasks =
        nodes.at(-1)?.preamble !== place.preamble && place.preamble.length < MAX_PREAMBLE_LINES;
      if (beforeTasks && line.kind === "prose" && !isBlank(line)) place.preamble.push(contentOf(line));
    }
  }
  return nodes;
}

function describes(line: Line, node: BoxNode, previous: Line | undefined): boolean {
  if (isBlank(line) || line.kind === "code" || indentOf(line) > indentOf(node.head)) return true;
  // Markdown lets a line that touches an item carry on with it, unindented.
  return !isBlank(previous) && !isListItem(line) && !isRule(line);
}

function readWords(line: Line, box: Box): Pick<BoxNode, "label" | "title" | "starred" | "parallel"> {
  const words = withoutBold(contentOf(line));
  const parallel = PARALLEL.test(words);
  const untagged = words.replace(PARALLEL, "").trim();
  const text = untagged.replace(ANY_CASE_TASK_WORD, "task").replace(LOWER_CASE_PREFIX, "T");
  const match = LABEL.exec(text);
  if (match === null) return { title: untagged, starred: box.starred, parallel };
  const [whole, named, prefixed, number, star] = match;
  const title = text.slice(whole.length).replace(/^(?:\[(?:US|Story )\d+\]\s*)+/i, "");
  return { label: named ?? prefixed ?? number, title, starred: box.starred || star !== undefined, parallel };
}
