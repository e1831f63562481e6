import { stripVTControlCharacters } from "node:util";

// Control characters other than tab and newline, and the marks that reorder text on screen.
const UNPRINTABLE = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Makes outside text safe to print: no escape sequence reaches the terminal. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replaceAll("\r\n", "\n").replace(UNPRINTABLE, "\ufffd");
}

export function oneLine(text: string, limit = 160): string {
  const line = text.replace(/\s+/g, " ").trim();
  return line.length <= limit ? line : `${line.slice(0, limit - 1)}…`;
}

/** Keeps the start of a long text, and says how much is left out. */
export function abridge(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit)}… (${text.length - limit} more characters)`;
}

/** Makes text compare the same whatever its spacing, or the width of its characters. */
export function foldText(text: string): string {
  return text.normalize("NFKC").replace(/\s+/g, " ").trim();
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** One on each line, leaving out those that are empty or absent. */
export function joinLines(lines: (string | false | null | undefined)[]): string {
  return lines.filter(Boolean).join("\n");
}

export function lastLine(text: string): string {
  return oneLine(text.trimEnd().split("\n").at(-1) ?? "");
}

export function indent(text: string, prefix = "    "): string {
  return text.trimEnd().replace(/^/gm, prefix);
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

/** Joins the first few items, and says how many more there are. */
export function listSome(items: string[], limit = 5): string {
  const shown = items.slice(0, limit).join(", ");
  return items.length <= limit ? shown : `${shown} and ${items.length - limit} more`;
}
