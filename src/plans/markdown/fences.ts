import { type Fence, isBlank, type Line } from "./lines.ts";

interface FenceRules {
  /** A Markdown example may hold fences as long as its own, which CommonMark would take for its end. */
  nesting: boolean;
  /** Numbers of lines that no fence may cover. */
  breaks: Set<number>;
  frontMatterEnd: number;
}

interface Marker {
  marks: string;
  language: string;
}

const MARKER = /^\s*(?:(?:[-*+]|\d+[.)])\s+)?(`{3,}|~{3,})([^`]*)$/;
const MAY_NEST = /^(?:markdown|mdx?|)$/;

/** Copies the lines, with fences, comments and front matter told apart from prose. */
export function markFences(source: Line[], rules: FenceRules): Line[] {
  const lines = source.map((line): Line => ({ ...line }));
  const lastCommentEnd = lines.findLastIndex((line) => line.text.includes("-->"));
  let index = hide(lines, 0, lines.filter(({ offset }) => offset < rules.frontMatterEnd).length);
  while (index < lines.length) {
    const text = lines[index]?.text ?? "";
    const marker = readMarker(text);
    if (marker !== undefined) index = markFence(lines, index, marker, rules);
    else if (index <= lastCommentEnd && /^\s*<!--/.test(text))
      index = hide(lines, index, endOfComment(lines, index));
    else index += 1;
  }
  return lines;
}

function endOfComment(lines: Line[], start: number): number {
  let index = start;
  while (lines[index]?.text.includes("-->") === false) index += 1;
  return index + 1;
}

function hide(lines: Line[], start: number, end: number): number {
  for (const line of lines.slice(start, end)) line.kind = "hidden";
  return end;
}

function readMarker(text: string): Marker | undefined {
  const match = MARKER.exec(text);
  if (match === null) return undefined;
  const [, marks = "", info = ""] = match;
  return { marks, language: info.trim().split(/\s/, 1)[0]?.toLowerCase() ?? "" };
}

/** Marks the fence that opens at `start`, and returns the index after it. */
function markFence(lines: Line[], start: number, opening: Marker, rules: FenceRules): number {
  const fence: Fence = { language: opening.language, body: [], broken: false };
  const open = [opening];
  Object.assign(lines[start] ?? {}, { kind: "opening", fence });
  for (let index = start + 1; index < lines.length; index += 1) {
    const line = lines[index];
    if (line === undefined || rules.breaks.has(line.number)) break;
    line.kind = "code";
    line.fence = fence;
    const marker = readMarker(line.text);
    const innermost = open.at(-1) ?? opening;
    if (marker?.marks.startsWith(innermost.marks)) {
      if (rules.nesting && opensInside(innermost, marker, lines, index)) open.push(marker);
      else if (marker.language === "") open.pop();
      else fence.broken = true;
    }
    if (open.length === 0) return index + 1;
    fence.body.push(line);
  }
  fence.broken = true;
  return start + 1 + fence.body.length;
}

function opensInside(outer: Marker, marker: Marker, lines: Line[], index: number): boolean {
  if (!MAY_NEST.test(outer.language)) return false;
  if (marker.language !== "") return true;
  // A bare marker that is set off from the text above and touches the text below reads as an opening.
  const above = lines[index - 1];
  const setOff = isBlank(above) || above?.text.endsWith(":") === true;
  return outer.language !== "" && setOff && !isBlank(lines[index + 1]);
}
