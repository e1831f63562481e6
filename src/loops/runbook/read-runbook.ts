import { join } from "node:path";
import { readInputFile } from "../../config/read-input-file.ts";
import { digestOf } from "../../core/digest.ts";
import { InputError, type Problem } from "../../core/errors.ts";
import { type Loop, runbookPathOf } from "../loop.ts";
import { readValues, refuseStrayValues } from "./front-matter.ts";
import { type Outline, outlineRunbook, SECTION_TITLES, type Section } from "./outline.ts";
import { defaultValuesOf, type Values } from "./values.ts";

export interface Runbook {
  file: string;
  /** `unusable`: its values cannot be known, so nothing may run. */
  state: "read" | "missing" | "unusable";
  values: Values;
  sections: Section[];
  /** Those that make it unusable come first. */
  problems: Problem[];
  /** Present when it has none. */
  soundDigest?: string;
}

type Subject = Pick<Loop, "name" | "body" | "schedule" | "boundary">;

const RUNBOOK_INPUT = { noun: "runbook", largestBytes: 256 * 1024 };

export function readRunbook(root: string, loop: Subject, now: number): Runbook {
  try {
    return parseRunbook(loadRunbookText(root, loop.name), loop, now);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { ...parseRunbook(undefined, loop, now), state: "unusable", problems: error.problems };
  }
}

/** A fleet's status cannot afford to parse every runbook, so one that is as it was when it last passed is spared. */
export function findRunbookProblem(root: string, loop: Loop, now: number): Problem | undefined {
  try {
    const text = loadRunbookText(root, loop.name);
    const isSound = text !== undefined && digestRunbook(text, loop) === loop.soundDigest;
    return isSound ? undefined : parseRunbook(text, loop, now).problems[0];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return error.problems[0];
  }
}

/** All that the lint depends on. */
function digestRunbook(text: string, { body }: Subject): string {
  return digestOf([body.kind, text]);
}

export function loadRunbookText(root: string, name: string): string | undefined {
  const file = runbookPathOf(name);
  return readInputFile(join(root, file), file, RUNBOOK_INPUT);
}

export function parseRunbook(text: string | undefined, loop: Subject, now: number): Runbook {
  const file = runbookPathOf(loop.name);
  const defaults = defaultValuesOf(loop, now);
  // Losing the file, or its front matter, must not widen what the loop may do alone.
  const fallback = { ...defaults, ...loop.boundary };
  if (text === undefined) {
    const fix = `Restore it, or write a new one with \`pawl loop runbook ${loop.name} --scaffold\`.`;
    const problems = [{ file, message: "Its runbook is missing.", fix }];
    return { file, state: "missing", values: fallback, sections: [], problems };
  }

  const outline = outlineRunbook(text);
  const { frontMatter, preface, sections } = outline;
  const flaws = lintOutline(loop.name, outline).map((flaw) => ({ ...flaw, file }));
  try {
    refuseStrayValues(preface, file);
    const values = frontMatter === undefined ? fallback : readValues(frontMatter, loop, defaults);
    const soundDigest = flaws.length === 0 ? digestRunbook(text, loop) : undefined;
    return { file, state: "read", values, sections, problems: flaws, soundDigest };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { file, state: "unusable", values: fallback, sections, problems: [...error.problems, ...flaws] };
  }
}

function lintOutline(name: string, { frontMatter, sections }: Outline): Problem[] {
  const scaffold = `Run \`pawl loop runbook ${name} --scaffold\`, which adds what is missing and keeps your words.`;
  const problems: Problem[] = SECTION_TITLES.filter(
    (each) => !sections.some(({ title }) => title === each),
  ).map((title) => ({ message: `Its runbook has no section "${title}".`, fix: scaffold }));
  if (frontMatter === undefined)
    problems.unshift({ message: "Its runbook has no front matter.", fix: scaffold });

  const seen = new Set<string>();
  for (const [position, { title, line, text }] of sections.entries()) {
    const before = sections[position - 1]?.title ?? title;
    const flag = (flaw: string, fix: string): number =>
      problems.push({ line: line.number, message: `Its runbook's section "${title}" ${flaw}.`, fix });
    if (seen.has(title)) flag("appears twice", "Merge the two.");
    else if (SECTION_TITLES.indexOf(title) < SECTION_TITLES.indexOf(before))
      flag("is out of order", `Move it above "${before}".`);
    if (/^(?:|todo|tbd)[^\p{L}\p{N}]*$/iu.test(text))
      flag("is not answered", "Answer it in a sentence or two.");
    seen.add(title);
  }
  return problems;
}
