import type { Fix } from "./charter.ts";
import { isDemand, isWaivable } from "./discover.ts";
import type { Flaw } from "./flaw.ts";
import type { Judged } from "./judge-clause.ts";
import type { Clause } from "./read-clauses.ts";
import { hasTiming } from "./read-timing.ts";
import { splitSentences } from "./split-sentences.ts";

/** Compiles a clause among the charter's other duties. */
type Trial = (clause: Clause) => Judged;

const MOST_REWRITES = 4;

/** Up to one fix of each kind, the best first. Each has been compiled in the clause's place. */
export function suggestFixes(judged: Judged, flaw: Flaw, attempt: Trial): [Fix, ...Fix[]] {
  const { clause, wording } = judged;
  const { text } = clause.sentence;
  const compiles = ({ text: pasted }: Fix): boolean =>
    paste(clause, pasted).every((each) => attempt(each).kind === "compiled");

  const mended = clause.isHeading ? undefined : mend(judged, flaw, attempt);
  const rewrites: Fix[] = mended === undefined ? [] : [{ kind: "rewrite", text: mended }];
  const modal = isWaivable(wording.text) ? "should" : "must";
  const attestations: Fix[] =
    mended !== undefined || clause.isHeading
      ? []
      : [{ kind: "rewrite", text: `The operator ${modal} attest before close that this held: ${text}` }];
  const keys = [
    `id=line-${clause.source.spanOf(clause.sentence).line}`,
    'executor=operator when="before close"',
  ];
  const bindings = keys
    .slice(clause.isHeading ? 0 : 1)
    .map((pairs): Fix => ({ kind: "bind", text: `${text} <!-- pawl: ${pairs} -->` }));
  const informative: Fix = {
    kind: "informative",
    text: `${text} <!-- pawl: informative="background, not a duty" -->`,
  };

  const binding = bindings.filter(compiles).slice(0, 1);
  const [best = informative, ...others] = [...rewrites, ...binding, ...attestations.filter(compiles)];
  if (best === informative) return [informative];
  // A demand is never dropped by default; a sentence that only mentions a span of time is rarely a duty.
  const soundsLikeDuty = isDemand(wording.text) || hasTiming(wording.text);
  const isDuty = mended !== undefined || clause.isItem || clause.comment !== undefined || soundsLikeDuty;
  return isDuty ? [best, ...others, informative] : [informative, best, ...others];
}

/** Follows each flaw's rewrite until the sentence compiles. One that is split is mended part by part. */
function mend(judged: Judged, flaw: Flaw, attempt: Trial, depth = 0): string | undefined {
  const { clause, wording, leadIns } = judged;
  if (flaw.rewrite === undefined || depth === MOST_REWRITES) return undefined;
  const { from, to } = flaw.rewrite;
  const changed = from === undefined ? wording.text + to : replaceWords(wording.text, from, to);
  const inherited = leadIns.map(({ sentence }) => sentence.text.replace(/[:*_]/g, "")).join(" ");
  const whole = wording
    .restore(changed)
    .replace(/^[, ]+| +$/g, "")
    .replace(/ {2,}/g, " ");
  const isItem = inherited !== "" && whole.startsWith(inherited);
  const sentence = isItem
    ? whole.slice(inherited.length).trim()
    : whole.charAt(0).toUpperCase() + whole.slice(1);
  const pasted = `${sentence}.${clause.comment === undefined ? "" : ` ${clause.comment.text}`}`;

  const parts = paste(clause, pasted).map((part) => {
    const result = attempt(part);
    if (result.kind === "refused") return mend(result, result.flaw, attempt, depth + 1);
    return result.kind === "compiled" ? [part.sentence.text, part.comment?.text].join(" ").trim() : undefined;
  });
  return parts.length === 0 || parts.includes(undefined) ? undefined : parts.join(" ");
}

/** Prefers whole words, so that the "I" of a subject is not the one in "CI". */
function replaceWords(text: string, from: string, to: string): string {
  const asWords = ` ${text} `.indexOf(` ${from} `);
  const at = asWords >= 0 ? asWords : text.indexOf(from);
  return at < 0 ? text : text.slice(0, at) + to + text.slice(at + from.length);
}

/** The clauses that would stand in a clause's place. */
function paste(clause: Clause, text: string): Clause[] {
  const kind = clause.isHeading ? "heading" : "paragraph";
  const pieces = splitSentences({ kind, text, start: clause.sentence.start, isQuoted: false, level: 0 });
  return pieces.flatMap((sentence, index) => {
    if (sentence.kind === "comment") return [];
    const next = pieces[index + 1];
    const place = index === 0 ? {} : { leadIn: undefined, isItem: false };
    return [{ ...clause, ...place, sentence, comment: next?.kind === "comment" ? next : undefined }];
  });
}
