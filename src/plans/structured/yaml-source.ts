import { type Document, isMap, isNode, isScalar, parseDocument, visit } from "yaml";
import { messageOf } from "../../core/errors.ts";
import type { Edit, Findings } from "../reading.ts";
import { lineFinder, type Path, type Source } from "./source.ts";

export function openYaml(text: string, findings: Findings): Source | undefined {
  const lineAt = lineFinder(text);
  const report = (offset: number, cause: string): void => {
    findings.problems.push({
      line: lineAt(offset),
      message: `The plan is not valid YAML: ${cause}.`,
      fix: "Correct the syntax. Quote any text that holds a colon or starts with a symbol.",
    });
  };
  const document = parseDocument(text, { prettyErrors: false, merge: true });
  for (const error of document.errors) report(error.pos[0], error.message);
  if (document.errors.length > 0) return undefined;
  keepNumbersAsWritten(document);
  try {
    return {
      value: document.toJS(),
      lineOf: (path) => lineAt(offsetOf(document, path)),
      set: (path, key, value) => setKey(text, document.getIn(path, true), key, String(value)),
    };
  } catch (error) {
    // An alias has no anchor, or aliases expand without bound.
    report(0, messageOf(error));
    return undefined;
  }
}

/** The id `1.10` is not the number 1.1, and `007` is not 7. */
function keepNumbersAsWritten(document: Document): void {
  visit(document, {
    Scalar(_key, node) {
      if (typeof node.value === "number" && String(node.value) !== node.source) node.value = node.source;
    },
  });
}

function offsetOf(document: Document, path: Path): number {
  if (path.length === 0) return 0;
  const node = document.getIn(path, true);
  return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(document, path.slice(0, -1));
}

function setKey(text: string, map: unknown, key: string, value: string): Edit {
  // An alias has no text of its own to edit.
  if (!isMap(map)) return { start: 0, end: 0, text: "" };
  const present = map.get(key, true);
  if (isNode(present) && present.range) {
    const [start, end] = present.range;
    return { start, end, text: start === end ? ` ${value}` : value };
  }
  // The new key goes before the last one, where the indentation is known and no block of text can swallow it.
  const last = map.items.at(-1)?.key;
  const start = (isScalar(last) ? last.range?.[0] : undefined) ?? 0;
  if (map.flow === true) return { start, end: start, text: `${key}: ${value}, ` };
  const lineStart = text.lastIndexOf("\n", start) + 1;
  const lineEnd = text[lineStart - 2] === "\r" ? "\r\n" : "\n";
  return { start, end: start, text: `${key}: ${value}${lineEnd}${" ".repeat(start - lineStart)}` };
}
