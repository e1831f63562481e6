import type { TimelineView } from "../views/timeline-view.ts";

/** A report apart from its format. Every string in it is plain text. */
export type Block =
  | { kind: "heading"; level: 1 | 2 | 3; text: string }
  | { kind: "paragraph"; text: string }
  | { kind: "facts"; rows: [label: string, value: string][] }
  | { kind: "table"; head: string[]; rows: string[][] }
  | { kind: "output"; text: string }
  | { kind: "timeline"; timeline: TimelineView };
