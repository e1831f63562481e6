import { isMap, isNode, isScalar } from "yaml";
import { lineFinder } from "../../config/line-finder.ts";
import { offsetOf, readYaml } from "../../config/read-yaml.ts";
import type { Edit, Findings } from "../reading.ts";
import type { Source } from "./source.ts";

export function openYaml(text: string, findings: Findings): Source | undefined {
  const lineAt = lineFinder(text);
  const yaml = readYaml(text, { keepsNumbersAsWritten: true });
  if ("faults" in yaml) {
    for (const { offset, cause, fix } of yaml.faults)
      findings.problems.push({ line: lineAt(offset), message: `The plan is not valid YAML: ${cause}.`, fix });
    return undefined;
  }
  const { document, value } = yaml;
  return {
    value,
    lineOf: (path) => lineAt(offsetOf(document, path)),
    set: (path, key, next) => setKey(text, document.getIn(path, true), key, String(next)),
  };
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
