import type { Context } from "./context.ts";
import { hasModal } from "./discover.ts";
import type { Draft } from "./draft-duty.ts";
import { Flaw } from "./flaw.ts";
import type { Clause } from "./read-clauses.ts";
import { fold, readHeadingTiming } from "./read-outline.ts";
import { findActor } from "./read-sentence.ts";

const DENIES =
  /\b(?:not?|never|avoid\w*|forbid\w*|prohibit\w*|banned|disallowed|out of scope|non-?goals?|off[- ]limits|anti-?patterns?)\b|n'ts?\b/i;
const SUSPENDS =
  /^(?:if|unless|only|when|whenever|in case|in an emergency|on failure|except\w*)\b|\b(?:optional\w*|examples?|nice to have|ideas|someday|future|deprecated|obsolete|disabled|(?:mon|tues|wednes|thurs|fri|satur|sun)days|weekends)\b/i;

interface Qualifiers {
  /** The lead-ins that are part of its wording already. */
  leadIns: Clause[];
  /** Its own bold label, if that was dropped. */
  label?: string;
}

/** "Run `x`" under "Things to avoid" or "If the tests fail" means something other than its own words. */
export function refuseQualified(
  clause: Clause,
  draft: Draft,
  { leadIns, label }: Qualifiers,
  context: Context,
): void {
  const headings = clause.headings.filter(
    (heading) => !heading.isTitle && readHeadingTiming(heading, context) === undefined,
  );
  const above = [...headings, ...listIntroductions(clause), ...clause.columns].filter(
    (each) => !leadIns.includes(each),
  );
  const speaksForItself = hasModal(fold(clause));
  const changesIt = (words: string): boolean => {
    if (SUSPENDS.test(words)) return true;
    if (speaksForItself || draft.forbids) return false;
    return DENIES.test(words) || (findActor(words, context) === "operator" && draft.actor !== "operator");
  };
  const qualifier = [...above.map((each) => fold(each).replace(/:$/, "")), label ?? ""].find(changesIt);
  if (qualifier === undefined) return;
  const message = `It stands under "${qualifier}", which changes its meaning. If it is a duty as it reads, move it.`;
  throw new Flaw("conflict", message);
}

/** The sentences that its list, and the lists around that, follow. Another duty introduces nothing. */
function listIntroductions({ leadIn }: Clause): Clause[] {
  if (leadIn === undefined || leadIn.isHeading) return [];
  const introduces = /:$|\b(?:following|these|below)\b/i.test(fold(leadIn));
  return [...listIntroductions(leadIn), ...(introduces ? [leadIn] : [])];
}
