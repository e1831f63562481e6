import { lineFinder } from "../../config/line-finder.ts";
import { messageOf } from "../../core/errors.ts";
import type { Findings } from "../reading.ts";
import type { Path, Source } from "./source.ts";

/** Where a value is in the text. An object's or array's span is its opening bracket. */
interface Span {
  start: number;
  end: number;
  parts?: Map<PropertyKey, Span>;
}

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]]|[^\s,:"{}[\]]+/g;

export function openJson(original: string, findings: Findings): Source | undefined {
  // A space in place of the byte order mark keeps every offset.
  const text = original.replace(/^\ufeff/, " ");
  const lineAt = lineFinder(text);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    const cause = messageOf(error);
    findings.problems.push({
      line: lineAt(offsetOfError(text, cause)),
      message: `The plan is not valid JSON: ${cause.replace(/\s+/g, " ")}.`,
      fix: "Correct the syntax. JSON allows no comments and no trailing commas.",
    });
    return undefined;
  }
  const root = locate(text);
  const nearest = (path: Path): Span => path.reduce((span: Span, key) => span.parts?.get(key) ?? span, root);
  return {
    value,
    lineOf: (path) => lineAt(nearest(path).start),
    set(path, key, next) {
      const object = nearest(path);
      const present = object.parts?.get(key);
      if (present !== undefined)
        return { start: present.start, end: present.end, text: JSON.stringify(next) };
      const indent = /^\s*/.exec(text.slice(object.end, object.end + 200))?.[0];
      return { start: object.end, end: object.end, text: `${indent}"${key}": ${JSON.stringify(next)},` };
    },
  };
}

/** V8 gives a position, or else quotes the ten characters on either side of the fault. */
function offsetOfError(text: string, cause: string): number {
  const position = /at position (\d+)/.exec(cause)?.[1];
  if (position !== undefined) return Number(position);
  const [, cut, excerpt] = /, (\.\.\.)?"(.*)"(?:\.\.\.)? is not valid/s.exec(cause) ?? [];
  if (excerpt === undefined) return text.trimEnd().length;
  return text.indexOf(excerpt) + (cut === undefined ? 0 : 10);
}

/** The spans of valid JSON, which `JSON.parse` does not keep. */
function locate(text: string): Span {
  const document: Span = { start: 0, end: 0, parts: new Map() };
  const open: { span: Span; isObject: boolean; key?: string }[] = [{ span: document, isObject: false }];
  for (const { 0: token, index: start } of text.matchAll(TOKEN)) {
    const holder = open.at(-1);
    if (holder === undefined || token === "}" || token === "]") {
      open.pop();
    } else if (holder.isObject && holder.key === undefined) {
      holder.key = String(JSON.parse(token));
    } else {
      const opens = token === "{" || token === "[";
      const span: Span = { start, end: start + token.length, parts: opens ? new Map() : undefined };
      holder.span.parts?.set(holder.key ?? holder.span.parts.size, span);
      holder.key = undefined;
      if (opens) open.push({ span, isObject: token === "{" });
    }
  }
  return document.parts?.get(0) ?? document;
}
