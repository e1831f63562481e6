import type { Findings } from "../reading.ts";
import { DONE_WORD } from "../text/vocabulary.ts";
import { findFields } from "./fields.ts";
import type { Heading, TaskName } from "./headings.ts";
import { type Line, readBox } from "./lines.ts";
import type { Item, Outline } from "./outline.ts";
import { enterSection, isRealHeading } from "./sections.ts";
import { hasDoneMark, markHeading, tickBoxes, withoutDoneMark } from "./ticks.ts";

const SAYS_DONE = new RegExp(`^\\W*(?:${DONE_WORD})(?!\\w| part| except| when| if)`, "iu");
/** Such marks also serve as decoration, so they earn only a warning. */
const LOOKS_DONE = /^(?:✅|~~)|(?:✅|\b(?:DONE|COMPLETED?))$|\d \(done\)/u;
/** The number runs on into a phrase, with no colon or capital to start a title. */
const RUNS_ON = /^\D+[\d.]*\d \p{Ll}/u;

interface Section extends TaskName {
  heading: Heading;
  above: Heading[];
  holders: Section[];
  /** The index of the line after its own text. */
  end?: number;
}

/** A plan whose tasks are headings. `names` says which headings those are. */
export function outlineHeadings(
  lines: Line[],
  headings: Heading[],
  names: Map<Heading, TaskName>,
  findings: Findings,
): Outline {
  const sections = findSections(headings, names);
  const bodyOf = ({ heading, end }: Section): Line[] => lines.slice(heading.line.number, end);
  // A heading that holds tasks is a task itself only if it has work of its own.
  const holders = new Set(sections.flatMap((section) => section.holders));
  const groups = new Set([...holders].filter((holder) => !hasOwnWork(bodyOf(holder))));
  const items = sections
    .filter((section) => !groups.has(section))
    .map((section): Item => {
      const { id, title, heading, above } = section;
      const body = bodyOf(section);
      const ancestors = section.holders
        .filter((holder) => groups.has(holder) && holder.heading.level > 1)
        .map((holder) => ({ title: holder.title, head: holder.heading.line, body: bodyOf(holder) }));
      const place = { head: heading.line, body, sections: above, ancestors, preamble: [] };
      return {
        id,
        title: withoutDoneMark(title),
        ...place,
        starred: false,
        ...readProgress(section, body, findings),
      };
    });
  return { dialect: "markdown", items, parents: [] };
}

function findSections(headings: Heading[], names: Map<Heading, TaskName>): Section[] {
  const sections: Section[] = [];
  let above: Heading[] = [];
  let open: Section[] = [];
  const ids = new Set<string>();
  for (const heading of headings) {
    const name = names.get(heading);
    if (name === undefined && !isRealHeading(heading)) continue;
    open = open.filter((section) => section.heading.level < heading.level);
    // "#### Task 2 notes" is part of task 2 when inside it, and context when after it.
    const starts =
      name !== undefined &&
      !open.some((outer) => outer.id === name.id && outer.heading.level > 1) &&
      !(ids.has(name.id) && RUNS_ON.test(heading.text));
    const last = sections.at(-1);
    if (last !== undefined && (starts || !open.includes(last))) last.end ??= heading.line.number - 1;
    above = enterSection(above, heading);
    if (!starts) continue;
    const section = { ...name, heading, above: above.slice(0, -1), holders: open };
    sections.push(section);
    ids.add(section.id);
    open = [...open, section];
  }
  return sections;
}

function hasOwnWork(body: Line[]): boolean {
  return (
    body.some((line) => readBox(line) !== undefined) ||
    findFields(body).some(({ kind }) => kind === "acceptance")
  );
}

function readProgress(
  { id, heading }: Section,
  body: Line[],
  findings: Findings,
): Pick<Item, "done" | "ticks"> {
  const status = findFields(body.filter((line) => /status|状态|ステータス/i.test(line.text)));
  const marked =
    hasDoneMark(heading.text) || status.some(({ kind, value }) => kind === "status" && SAYS_DONE.test(value));
  if (!body.some((line) => readBox(line) !== undefined)) {
    if (!marked && LOOKS_DONE.test(heading.text)) {
      const message = `Task ${id} looks done, but it will run. To skip it, end its heading with [done].`;
      findings.warnings.push({ line: heading.line.number, message });
    }
    return { done: marked, ticks: [markHeading(heading.line)] };
  }
  const ticks = tickBoxes(body);
  if (marked && ticks.length > 0) {
    const message = `Task ${id} is marked as done but has unticked boxes, so it will run.`;
    findings.warnings.push({ line: heading.line.number, message });
  }
  return { done: ticks.length === 0, ticks };
}
