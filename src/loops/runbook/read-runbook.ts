import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { parseSettings } from "../../config/parse-config.ts";
import { InputError, messageOf, type Problem } from "../../core/errors.ts";
import type { Line } from "../../plans/markdown/lines.ts";
import { type Loop, runbookPathOf } from "../loop.ts";
import { type Outline, outlineRunbook, SECTION_TITLES, type Section } from "./outline.ts";
import { defaultValuesOf, listUnenforceable, type Values, valuesSchema } from "./values.ts";

export interface Runbook {
  file: string;
  /** `unusable`: its values cannot be known, so nothing may run. */
  state: "read" | "missing" | "unusable";
  values: Values;
  sections: Section[];
  /** Those that make it unusable come first. */
  problems: Problem[];
}

type Subject = Pick<Loop, "name" | "body" | "schedule" | "boundary">;

const LARGEST_RUNBOOK_BYTES = 256 * 1024;
const MANUAL = "docs/runbooks.md";

const KEYS = new Map(Object.keys(valuesSchema.shape).map((key) => [key.toLowerCase(), key]));

export function readRunbook(root: string, loop: Subject, now: number): Runbook {
  try {
    return parseRunbook(loadRunbookText(root, loop.name), loop, now);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { ...parseRunbook(undefined, loop, now), state: "unusable", problems: error.problems };
  }
}

/** With any byte order mark kept, so that writing it back changes none of the operator's bytes. */
export function loadRunbookText(root: string, name: string): string | undefined {
  const file = runbookPathOf(name);
  try {
    const stats = statSync(join(root, file), { throwIfNoEntry: false });
    if (stats === undefined) return undefined;
    if (!stats.isFile() || stats.size > LARGEST_RUNBOOK_BYTES) throw new Error("It is too large, or no file");
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(join(root, file)));
  } catch (error) {
    const fix = `Make it a readable UTF-8 file of at most ${LARGEST_RUNBOOK_BYTES / 1024} KB.`;
    throw new InputError({ file, message: `The runbook cannot be read: ${messageOf(error)}.`, fix });
  }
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

  const { frontMatter, sections } = outlineRunbook(text);
  const flaws = lintOutline(loop.name, { frontMatter, sections }).map((flaw) => ({ ...flaw, file }));
  try {
    const values = frontMatter === undefined ? fallback : readValues(frontMatter, loop, defaults);
    return { file, state: "read", values, sections, problems: flaws };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { file, state: "unusable", values: fallback, sections, problems: [...error.problems, ...flaws] };
  }
}

function readValues(lines: Line[] | "unclosed", loop: Subject, defaults: Values): Values {
  const file = runbookPathOf(loop.name);
  if (lines === "unclosed")
    throw new InputError({
      file,
      line: 1,
      message: "The front matter has no end.",
      fix: "Close it with ---.",
    });

  // Padded, so that the parser's line numbers are the file's.
  const yaml = "\n".repeat((lines[0]?.number ?? 1) - 1) + lines.map(({ text }) => foldKey(text)).join("\n");
  const written = Object.entries(parseSettings(yaml, file, valuesSchema, MANUAL));
  const values = { ...defaults, ...Object.fromEntries(written.filter(([, value]) => value !== undefined)) };
  const idle = listUnenforceable(loop.body, values).map((key) => ({
    file,
    line: lines.find(({ text }) => foldKey(text).startsWith(key))?.number,
    message: `${key}: Pawl cannot hold a ${loop.body.kind} loop to this value.`,
    fix:
      loop.body.kind === "queue"
        ? "Remove it here, and set it for the queue in .pawl/config.yaml."
        : "Remove it, or have an agent do the work with --prompt. `approval: always` suits any loop.",
  }));
  if (idle.length > 0) throw new InputError(idle);
  return values;
}

/** `Max-Items：` reads as `maxItems: `, and an indenting tab as spaces. */
function foldKey(line: string): string {
  return line.replace(/^\t+/, "  ").replace(/^([\p{L}_ -]{1,40})[:：]\s*/u, (whole, written: string) => {
    const key = KEYS.get(written.normalize("NFKD").toLowerCase().replace(/\P{L}/gu, ""));
    return key === undefined ? whole : `${key}: `;
  });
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
