import { basename } from "node:path";
import { sha256 } from "../../core/digest.ts";
import { InputError } from "../../core/errors.ts";
import type { ChallengeFact, Charter, CharterProblem, CharterSettings, Compilation } from "./charter.ts";
import { compileDuties } from "./compile-duties.ts";
import type { Context } from "./context.ts";
import type { Duty } from "./duty.ts";
import { describeTiming } from "./explain-duty.ts";
import { type FrontMatter, readFrontMatter } from "./front-matter.ts";
import { MAX_CLAUSES } from "./limits.ts";
import { type Clause, readClauses } from "./read-clauses.ts";
import { spellDuration } from "./read-duration.ts";
import type { SourceText } from "./source-text.ts";
import type { Piece } from "./split-sentences.ts";

interface CompilerInput {
  charter: SourceText;
  frontMatter: FrontMatter;
  tenets: SourceText[];
  context: Context;
  /** When the window would start. Without it, clock times are not held against the window's length. */
  startsAt?: number | undefined;
}

/** Pure: the same bytes and surroundings give the same charter. */
export function compileCharter({
  charter,
  frontMatter,
  tenets,
  context,
  startsAt,
}: CompilerInput): Compilation {
  const problems = [...frontMatter.problems];
  const clauses = [charter, ...tenets].flatMap((source) => {
    refuseTooMany(source, source.text.split("<!--").length - 1, "comments");
    const read = readClauses(source, source === charter ? frontMatter.end : readFrontMatter(source).end);
    refuseTooMany(source, read.clauses.length, "sentences");
    problems.push(...read.strays.map((stray) => reportStray(source, stray)));
    if (read.openFence !== undefined) problems.push(reportOpenFence(source, read.openFence));
    return read.clauses;
  });

  const compiled = compileDuties(clauses, frontMatter.settings, context, startsAt);
  const { duties, informative, prose, lengthMs } = compiled;
  problems.push(...compiled.problems);
  if (duties.length === 0 && problems.length === 0) problems.push(reportEmpty(charter));

  const { title, timezone, sinks = [], agentId, scope } = frontMatter.settings;
  const plan =
    duties.map(({ binding }) => binding).find((binding) => binding.kind === "plan") ?? context.plan;
  const settings: CharterSettings = {
    title: title ?? findTitle(clauses, charter),
    lengthMs,
    timezone,
    plan: plan?.path,
    sinks,
    agentId,
    scope,
  };
  const sources: Charter["sources"] = [charter.source, ...tenets.map(({ source }) => source)];
  // Not how a name was resolved: an approval holds whether the same plan is found or given.
  const terms = duties.map(({ resolutions: _, ...duty }) => duty);
  const digest = sha256(JSON.stringify([sources.map((source) => source.sha256), settings, terms]));
  const challengeFacts = [
    ...[charter, ...tenets].map(({ name, source }) => ({ name: `sha256 of ${name}`, value: source.sha256 })),
    { name: "length", value: spellDuration(lengthMs) },
    ...duties.flatMap(listFacts),
  ];
  const order = [charter, ...tenets].map(({ name }) => name);
  problems.sort(
    ({ span: a }, { span: b }) => order.indexOf(a.file) - order.indexOf(b.file) || a.start - b.start,
  );
  return { charter: { digest, settings, sources, duties, challengeFacts, informative }, problems, prose };
}

function refuseTooMany({ name }: SourceText, amount: number, things: string): void {
  if (amount <= MAX_CLAUSES) return;
  throw new InputError({
    file: name,
    message: `It has more than ${MAX_CLAUSES} ${things}.`,
    fix: "Keep only the duties.",
  });
}

function findTitle(clauses: Clause[], charter: SourceText): string {
  const heading = clauses.find(({ isHeading, source }) => isHeading && source === charter);
  return heading !== undefined && heading === clauses[0] ? heading.sentence.text : basename(charter.name);
}

function listFacts({ id, timing, binding, form }: Duty): ChallengeFact[] {
  if (binding.kind === "guard") return [{ name: `paths of ${id}`, value: binding.paths.join(", ") }];
  return form === "cadence" || form === "deadline"
    ? [{ name: `timing of ${id}`, value: describeTiming(timing) }]
    : [];
}

function reportStray(source: SourceText, stray: Piece): CharterProblem {
  return {
    code: "bad-binding",
    span: source.spanOf(stray),
    excerpt: stray.text,
    message: "This comment belongs to no sentence. A sentence takes one, right after it on the same line.",
    fixes: [{ kind: "informative", text: stray.text.replace(/pawl/i, "unused") }],
  };
}

function reportOpenFence(source: SourceText, { line, mark }: { line: number; mark: string }): CharterProblem {
  const end = source.text.length;
  return {
    code: "open-fence",
    span: source.spanOf({ start: end, end }),
    excerpt: "",
    message: `The code fence on line ${line} is never closed, so no duty below it counts.`,
    fixes: [{ kind: "rewrite", text: `${source.text.endsWith("\n") ? "" : "\n"}${mark}\n` }],
  };
}

/** The fix goes at the end, below any front matter. */
function reportEmpty(source: SourceText): CharterProblem {
  const end = source.text.length;
  return {
    code: "no-duties",
    span: source.spanOf({ start: end, end }),
    excerpt: "",
    message: "The charter holds no duty. Text in code blocks, quotations and comments does not count.",
    fixes: [{ kind: "rewrite", text: `${end === 0 ? "" : "\n\n"}I approve before close.\n` }],
  };
}
