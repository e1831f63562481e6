import { mkdirSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { replaceFile } from "../../process/files.ts";
import { describeSchedule } from "../../schedules/schedule.ts";
import { describeBody, type Loop, runbookPathOf } from "../loop.ts";
import { draftSections } from "./draft-sections.ts";
import { outlineRunbook, SECTION_TITLES } from "./outline.ts";
import { loadRunbookText } from "./read-runbook.ts";
import { defaultValuesOf, spellValues, type Values } from "./values.ts";

/** What only a new runbook takes from the command line. */
interface Seedling {
  intent?: string;
  values?: Partial<Values>;
}

// The one line that is Pawl's. All else is the operator's, from the moment that it is written.
const HEADER = /^<!-- Pawl rewrites this line\..*-->/m;

export function scaffoldRunbook(root: string, loop: Loop, now: number, seedling: Seedling = {}): void {
  const text = loadRunbookText(root, loop.name);
  save(
    root,
    loop,
    text,
    completeRunbook(text ?? `# The loop ${loop.name}\n\n${headerOf(loop)}\n`, loop, now, seedling),
  );
}

/** Brings the header up to date, and adds nothing. */
export function refreshHeader(root: string, loop: Loop): void {
  const text = loadRunbookText(root, loop.name);
  if (text !== undefined) save(root, loop, text, rewriteHeader(text, loop));
}

/** Adds the front matter and the sections that are missing, each in its place. */
export function completeRunbook(original: string, loop: Loop, now: number, seedling: Seedling = {}): string {
  const end = original.includes("\r\n") ? "\r\n" : "\n";
  const drafts = draftSections(loop, seedling.intent);
  let text = rewriteHeader(original, loop);

  for (const [position, title] of SECTION_TITLES.entries()) {
    const { sections } = outlineRunbook(text);
    if (sections.some((section) => section.title === title)) continue;
    const later = sections.find((section) => SECTION_TITLES.indexOf(section.title) > position);
    const draft = `## ${title}${end}${end}${drafts[title]}${end}`;
    text =
      later === undefined
        ? text + (text.endsWith("\n") ? "" : end) + end + draft
        : insert(text, later.line.offset, draft + end);
  }
  if (outlineRunbook(text).frontMatter !== undefined) return text;

  const values = spellValues({ ...defaultValuesOf(loop, now), ...loop.boundary, ...seedling.values });
  const lines = ["---", ...Object.entries(values).map(([key, value]) => `${key}: ${value}`), "---", "", ""];
  return insert(text, text.startsWith("\ufeff") ? 1 : 0, lines.join(end));
}

function rewriteHeader(text: string, loop: Loop): string {
  return text.replace(HEADER, () => headerOf(loop));
}

function headerOf({ body, schedule }: Loop): string {
  const facts = `It runs ${describeBody(body)} ${describeSchedule(schedule)}.`;
  return `<!-- Pawl rewrites this line. ${facts.replaceAll("-->", "-- >")} -->`;
}

function insert(text: string, offset: number, addition: string): string {
  return text.slice(0, offset) + addition + text.slice(offset);
}

function save(root: string, { name }: Loop, before: string | undefined, after: string): void {
  if (after === before) return;
  const path = join(root, runbookPathOf(name));
  // A runbook that is a link stays one.
  const file = before === undefined ? path : realpathSync(path);
  mkdirSync(dirname(file), { recursive: true });
  replaceFile(file, after, { flush: true });
}
