import { withoutBold } from "../text/inline.ts";
import type { Line } from "./lines.ts";

export interface Table {
  header: string[];
  rows: { cells: string[]; line: number }[];
}

export function findTables(lines: Line[]): Table[] {
  const tables: Table[] = [];
  let open: Table | undefined;
  for (const [index, line] of lines.entries()) {
    if (line.kind !== "prose" || !line.text.includes("|")) {
      open = undefined;
    } else if (open !== undefined) {
      open.rows.push({ cells: cellsOf(line.text), line: line.number });
    } else if (/^[\s|:-]+$/.test(line.text) && line.text.includes("-")) {
      open = { header: cellsOf(lines[index - 1]?.text ?? ""), rows: [] };
      tables.push(open);
    }
  }
  return tables;
}

function cellsOf(row: string): string[] {
  return row
    .trim()
    .replace(/^\||\|$/g, "")
    .split(/(?<!\\)\|/)
    .map(withoutBold);
}
