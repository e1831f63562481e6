import { resolve } from "node:path";
import { InputError } from "../../core/errors.ts";
import type { CharterProblem, CharterRequest, Compilation, Fix } from "./charter.ts";
import { loadCharter } from "./load-charter.ts";
import { readSource, SourceText } from "./source-text.ts";

interface FixChoice {
  /** The kind of fix to take where there is one. Otherwise the best is taken. */
  prefer?: Fix["kind"] | undefined;
  /** Only the problems that start on these lines. */
  lines?: number[] | undefined;
}

export interface Mending {
  applied: { problem: CharterProblem; fix: Fix }[];
  /** The new text of each changed source, by its absolute path. */
  texts: Map<string, string>;
  /** Of the new texts. */
  compilation: Compilation;
}

/** One fix can uncover another, as when a setting was the reason that a sentence compiled. */
const MOST_ROUNDS = 4;

/** Works the fixes out, and compiles the result. Nothing is written. */
export async function fixCharter(
  request: CharterRequest,
  choice: FixChoice,
  startsAt: number,
): Promise<Mending> {
  const texts = new Map<string, string>();
  const applied: Mending["applied"] = [];
  const read: typeof readSource = (path, role, root) => {
    const text = texts.get(path);
    return text === undefined ? readSource(path, role, root) : new SourceText(path, role, text, root);
  };

  let compilation = await loadCharter(request, { read, startsAt });
  for (let round = 0; round < (choice.lines === undefined ? MOST_ROUNDS : 1); round += 1) {
    const chosen = compilation.problems
      .filter(({ span }) => choice.lines?.includes(span.line) ?? true)
      .map((problem) => ({
        problem,
        fix: problem.fixes.find(({ kind }) => kind === choice.prefer) ?? problem.fixes[0],
      }));
    if (chosen.length === 0) break;
    for (const { path, role, sha256 } of compilation.charter.sources) {
      const own = chosen.filter(({ problem }) => resolve(request.root, problem.span.file) === path);
      if (own.length > 0) texts.set(path, pasteFixes(read(path, role, request.root), sha256, own));
    }
    applied.push(...chosen);
    compilation = await loadCharter(request, { read, startsAt });
  }
  return { applied, texts, compilation };
}

/** Every byte outside the problems' spans is kept. */
function pasteFixes({ text, source, name }: SourceText, sha256: string, chosen: Mending["applied"]): string {
  if (source.sha256 !== sha256)
    throw new InputError(
      { file: name, message: "It changed while it was being read.", fix: "Try again." },
      "refused",
    );
  const bytes = Buffer.from(text);
  const lineEnd = text.includes("\r\n") ? "\r\n" : "\n";
  let pasted = "";
  let kept = 0;
  for (const { problem, fix } of chosen) {
    pasted += bytes.toString("utf8", kept, problem.span.start) + fix.text.replace(/\r?\n/g, lineEnd);
    kept = problem.span.end;
  }
  return pasted + bytes.toString("utf8", kept);
}
