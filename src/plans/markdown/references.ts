import { unknownTask } from "../graph/build-plan.ts";
import { TaskIndex } from "../graph/task-index.ts";
import type { Findings } from "../reading.ts";
import { withoutAsides } from "../text/inline.ts";
import { PHASE_WORD, TASK_ID, TASK_WORD, WAVE_WORD } from "../text/vocabulary.ts";

interface References {
  tasks: string[];
  /** Whole phases or waves, as `phase 1` or `wave 2`. */
  groups: string[];
}

const NONE =
  /^[\s*_`(（[]*(?:$|[—–-]+(?!\s*\w)|\]|(?:none|nothing|no|n\/a|nil|null|independent|ninguna|nenhuma|aucune?|keine)\b|[无無]|なし|없음|нет)/iu;
/** From here to the end of its clause, a number is not a dependency. */
const NOT_A_DEPENDENCY =
  /(?:\b(?:parallel|concurrent|independent|not|alongside|blocks|unlike)|可?并行|並[行列])[^;.。；]*/giu;
const NAME = String.raw`(?:${TASK_ID}|[A-Z])(?![A-Za-z\d])`;
const REFERENCE = new RegExp(
  String.raw`(?<![A-Za-z\d./])(?:(?:(${TASK_WORD})|(${PHASE_WORD})|(${WAVE_WORD}))[\s#-]*)?(${NAME})` +
    String.raw`(?:\s*(?:[–—~〜～-]|\.{2,3}|…|to|through|thru|bis|至|到)\s*(?:(?:${TASK_WORD}|${PHASE_WORD})\s*)?(${NAME}))?`,
  "giu",
);
const CONNECTOR = /^(?:[\s,;&+/、，；#*_`"'[\]]|and|or|after|y|e|et|und|и|[和与及と])*$/iu;

export function saysNone(text: string): boolean {
  return NONE.test(text);
}

/** Reads lists of tasks as people write them: "Tasks 1–4", "[2, 3]", "1.2 and 1.3 (for the types)". */
export class ReferenceReader {
  private readonly index: TaskIndex;
  private readonly prefixes: Set<string>;
  private readonly findings: Findings;

  constructor(ids: string[], findings: Findings) {
    this.index = new TaskIndex(ids);
    this.prefixes = new Set(ids.map(prefixOf));
    this.findings = findings;
  }

  read(text: string, line: number): References {
    if (saysNone(text)) return { tasks: [], groups: [] };
    const words = text
      .normalize("NFKC")
      .replace(/\]\([^()]*\)/g, "]")
      .replace(/(?<=\d)\/(?=\w)/g, ",");
    const main = withoutAsides(words);
    // In "the parser (Task 2)" the aside is the reference.
    return this.scan(/\d|\b[A-Z]\b/.test(main) ? main : words, line);
  }

  below(name: string): string[] {
    return this.index.find(name);
  }

  private scan(text: string, line: number): References {
    const found: References = { tasks: [], groups: [] };
    const words = text.replace(NOT_A_DEPENDENCY, "");
    let listEnd = 0;
    let kind = "task";
    for (const match of words.matchAll(REFERENCE)) {
      const [whole, task, phase, wave, from = "", to] = match;
      const named = Object.entries({ task, phase, wave }).find(([, word]) => word !== undefined)?.[0];
      const listed = match.index - listEnd < 20 && CONNECTOR.test(words.slice(listEnd, match.index));
      kind = named ?? (listed ? kind : "task");
      if (!this.isReference(from, named !== undefined, listed)) continue;
      listEnd = match.index + whole.length;
      if (kind === "task") found.tasks.push(...this.resolve(from, to, line));
      else found.groups.push(...countFrom(from, to).map((number) => `${kind} ${number}`));
    }
    return found;
  }

  /** A number counts after a word such as "Task", or in a list. So "zod 4" and "OAuth2" do not. */
  private isReference(name: string, named: boolean, listed: boolean): boolean {
    if (!/\d/.test(name))
      return (named || listed) && name === name.toUpperCase() && (named || this.index.has(name));
    const prefix = prefixOf(name);
    if (prefix === "") return named || listed;
    return named || this.prefixes.has(prefix) || (prefix === "t" && listed);
  }

  private resolve(from: string, to: string | undefined, line: number): string[] {
    if (to !== undefined && this.index.has(`${from}-${to}`)) return this.index.find(`${from}-${to}`);
    const first = this.spell(from);
    const isRange = to !== undefined && (/\d/.test(to) || !/\d/.test(from));
    // In "T004-006" the end borrows the start's prefix.
    const last = isRange ? this.spell(to, first.replace(/\d.*/, "")) : first;
    const unknown = [...new Set([first, last])].filter((name) => !this.index.has(name));
    this.findings.problems.push(...unknown.map((name) => unknownTask(name, line)));
    const ids = isRange ? this.index.range(first, last) : this.index.find(first);
    if (unknown.length === 0 && ids.length === 0) {
      this.findings.problems.push({
        line,
        message: `The range ${from}–${to} runs backwards.`,
        fix: "Put the earlier task first.",
      });
    }
    return ids;
  }

  /** "T2", "Task 02" and "Task 2" name the same task, whichever way its heading has it. */
  private spell(name: string, prefix = "T"): string {
    const padded = /^\d$/.test(name) ? `0${name}` : name.replace(/^0+(?=\d)/, "");
    const spellings = [name, `${prefix}${name}`, name.replace(/^T/i, ""), padded];
    return spellings.find((spelling) => this.index.has(spelling)) ?? name;
  }
}

function prefixOf(id: string): string {
  return id.replace(/-?\d.*/, "").toLowerCase();
}

function countFrom(from: string, to = from): string[] {
  const length = Number(to) - Number(from) + 1;
  if (!Number.isInteger(length) || length < 2 || length > 100) return [from.toLowerCase()];
  return Array.from({ length }, (_value, step) => String(Number(from) + step));
}
