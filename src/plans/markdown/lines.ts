export interface Fence {
  language: string;
  /** The lines between its markers. */
  body: Line[];
  /** It is never closed, or another fence opens inside it where none can. */
  broken: boolean;
}

export interface Line {
  number: number;
  /** Where it starts in the plan's text. */
  offset: number;
  /** With odd spaces and boxes made plain, and as long as the original so that offsets hold. */
  text: string;
  /** `opening` starts a fence and `code` is the rest of it; `hidden` is a comment or front matter. */
  kind: "prose" | "opening" | "code" | "hidden";
  fence?: Fence;
}

const ODD_SPACE = /[\u00a0\u2000-\u200b\u202f\u2028\u2029\u3000]/g;
const WIDE_BOX = /(?<=^[ \t]{0,40}[-*+] ?)［([ xX]?)］/gm;
const LIST_MARKER = /^\s*(?:>\s*)*(?:[-*+•]|\d+[.)])\s+/;
const BOX = /^(\s*(?:>\s*)*(?:[-*+•]|\d+[.)])\s*|(?=\[[ xX]\] ))\[([ xX✓✔~/-]?)\](?![([])(\\?\*(?!\*))?\s*/;

export function splitLines(text: string): Line[] {
  let offset = text.startsWith("\ufeff") ? 1 : 0;
  const parts = text
    .slice(offset)
    .replace(ODD_SPACE, " ")
    .replace(WIDE_BOX, "[$1]")
    .split(/(\r\n|\n|\r)/);
  const lines: Line[] = [];
  for (let index = 0; index < parts.length; index += 2) {
    const content = parts[index] ?? "";
    lines.push({ number: lines.length + 1, offset, text: content, kind: "prose" });
    offset += content.length + (parts[index + 1]?.length ?? 0);
  }
  return lines;
}

export function joinLines(lines: Line[]): string {
  return lines
    .map((line) => line.text)
    .join("\n")
    .trim();
}

export function isBlank(line: Line | undefined): boolean {
  return line === undefined || line.text.trim() === "";
}

export function isRule(line: Line): boolean {
  return line.kind === "prose" && /^ {0,3}(?:-{3,}|\*{3,}|_{3,}|={3,})\s*$/.test(line.text);
}

export function indentOf({ text }: Line): number {
  return text.slice(0, text.length - text.trimStart().length).replaceAll("\t", "    ").length;
}

export function isListItem(line: Line): boolean {
  return line.kind === "prose" && (LIST_MARKER.test(line.text) || BOX.test(line.text));
}

/** A line's words, without its list marker, checkbox, quote or heading marks. */
export function contentOf({ text }: Line): string {
  const marker = BOX.exec(text) ?? LIST_MARKER.exec(text) ?? /^\s*(?:#{1,6}\s|(?:>\s*)*)/.exec(text);
  return text.slice(marker?.[0].length).trim();
}

export interface Box {
  ticked: boolean;
  /** Kiro's `[ ]*`. */
  starred: boolean;
  /** The span between its brackets, in the plan's text. */
  start: number;
  end: number;
}

export function readBox(line: Line): Box | undefined {
  const match = line.kind === "prose" ? BOX.exec(line.text) : null;
  if (match === null) return undefined;
  const [, marker = "", mark = "", star] = match;
  const start = line.offset + marker.length + 1;
  return { ticked: /[xX✓✔]/.test(mark), starred: star !== undefined, start, end: start + mark.length };
}
