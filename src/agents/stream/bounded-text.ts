import { oneLine, printable } from "../../core/text.ts";

const FINAL_TEXT_LIMIT = 16_384;

/** Appends to a text and keeps its end, at a cost that does not grow with either. */
export function appendTail(text: string, more: string): string {
  return (text + more.slice(-FINAL_TEXT_LIMIT)).slice(-FINAL_TEXT_LIMIT);
}

/** The start of a text as one plain line. */
export function shortLine(text: string, limit = 160): string {
  return oneLine(printable(text.slice(0, limit * 4)), limit);
}
