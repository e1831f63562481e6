import type { Findings } from "../reading.ts";
import { readFields } from "./fields.ts";
import { BOLD_LEVEL, type Heading, readTaskName, type TaskName } from "./headings.ts";
import { contentOf, type Line } from "./lines.ts";
import type { Outline } from "./outline.ts";
import { outlineHeadings } from "./outline-headings.ts";
import { isRealHeading } from "./sections.ts";

type Names = Map<Heading, TaskName>;

const NAMES_WORK = /\b(?:to-? ?do|tasks|steps|plan)\b/i;
const NUMBERED_ITEM = /^(\d+)[.)]\s/;

/** The last resort, for a plan that was typed with no boxes and no numbered headings. */
export function outlineInformal(lines: Line[], headings: Heading[], findings: Findings): Outline | undefined {
  const real = headings.filter(isRealHeading);
  const unindented = lines.filter((line) => line.kind === "prose" && /^\S/.test(line.text));
  const candidates = [
    findTaskLines(unindented),
    findHeadingsWithChecks(lines, real),
    findNumberedList(unindented, real),
  ];
  const names = candidates.find((candidate) => candidate.size > 0);
  const [first] = names?.keys() ?? [];
  if (names === undefined || first === undefined) return undefined;
  const message = 'No heading says "Task", so this line and the others like it are read as the tasks.';
  findings.warnings.push({ line: first.line.number, message });
  const all = [...new Set([...real, ...names.keys()])].sort(
    (one, other) => one.line.number - other.line.number,
  );
  return outlineHeadings(lines, all, names, findings);
}

function asHeading(line: Line): Heading {
  return { line, level: BOLD_LEVEL, text: contentOf(line) };
}

/** `Task 1: title`, as a plain line or a bullet. "Task 1 is the hard one" is a sentence. */
function findTaskLines(lines: Line[]): Names {
  const names: Names = new Map();
  for (const heading of lines.map(asHeading)) {
    const name = readTaskName(heading.text);
    if (name?.id && /^\D{1,20}[\d.]+\s*[:：.)–—-]\s/.test(heading.text)) names.set(heading, name);
  }
  return names;
}

/** Headings of one level that each have a check. If only some have one, the rest might be dropped tasks. */
function findHeadingsWithChecks(lines: Line[], headings: Heading[]): Names {
  const hasCheck = (heading: Heading, index: number): boolean =>
    lines
      .slice(heading.line.number, headings[index + 1]?.line.number)
      .filter((line) => line.kind === "prose" && !line.text.startsWith("#"))
      .some((line) => readFields(line).some(({ kind }) => kind === "acceptance"));
  const checked = headings.filter(hasCheck);
  const level = checked[0]?.level;
  const peers = headings.filter((heading) => heading.level === level);
  const allChecked = peers.length === checked.length && checked.every((heading) => heading.level === level);
  if (checked.length < 2 || !allChecked) return new Map();
  return new Map(checked.map((heading, index) => [heading, { id: String(index + 1), title: heading.text }]));
}

/** The file's only numbered list, when it stands alone or under a heading that calls it work. */
function findNumberedList(lines: Line[], headings: Heading[]): Names {
  const items = lines.filter((line) => NUMBERED_ITEM.test(line.text));
  const [first] = items;
  const countsUp = items.every((line, index) => Number.parseInt(line.text, 10) === index + 1);
  if (first === undefined || items.length < 2 || !countsUp) return new Map();
  const above = headings.findLast((heading) => heading.line.number < first.number);
  const isWork = above === undefined ? lines[0] === first : NAMES_WORK.test(above.text);
  if (!isWork) return new Map();
  return new Map(
    items.map(asHeading).map((heading, index) => [heading, { id: String(index + 1), title: heading.text }]),
  );
}
