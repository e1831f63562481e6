import type { TimelineView } from "../views/attempt-view.ts";

/** Its odd pieces are the `commands` of a sentence. One with a bar or a backslash could break out of a table's cell. */
export function splitAtCode(text: string): string[] {
  return text.split(/(?<!`)`([^`|\\\n]+)`(?!`)/);
}

/** A report apart from its format. Every string in it is plain text. */
export type Block =
  | { kind: "heading"; level: 1 | 2 | 3; text: string }
  | { kind: "paragraph"; text: string }
  | { kind: "facts"; rows: [label: string, value: string][] }
  | { kind: "table"; head: string[]; rows: string[][] }
  | { kind: "output"; text: string }
  | { kind: "timeline"; timeline: TimelineView };
