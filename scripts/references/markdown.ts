/** A whole page. Empty blocks are left out. */
export function page(title: string, source: string, blocks: string[]): string {
  const warning = `<!-- \`npm run references\` writes this page from ${source}. Edit that. -->`;
  return `${[warning, `# ${title}`, ...blocks].filter(Boolean).join("\n\n")}\n`;
}

/** Leaves out a column that is empty in every row. It is not padded, so a change to one row touches no other. */
export function table(header: string[], rows: string[][]): string {
  if (rows.length === 0) return "";
  const isUsed = (_: string, column: number): boolean => rows.some((row) => row[column]);
  const lines = [header, header.map(() => "---"), ...rows].map((row) => row.filter(isUsed).map(escapeBars));
  return lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function escapeBars(cell: string): string {
  return cell.replaceAll("|", "\\|");
}

export function code(text: string): string {
  return `\`${text}\``;
}

export function codes(texts: string[]): string {
  return texts.map(code).join(", ");
}

/** As GitHub names a heading's anchor. */
export function anchorOf(heading: string): string {
  return heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");
}

export function linkTo(heading: string, text = heading): string {
  return `[${text}](#${anchorOf(heading)})`;
}
