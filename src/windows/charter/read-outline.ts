import type { Context } from "./context.ts";
import { hasModal, isCondition, isDutiesHeading, isOperative, isPermission } from "./discover.ts";
import { isAttestation } from "./draft-duty.ts";
import type { Timing } from "./duty.ts";
import { catchFlaw, Flaw } from "./flaw.ts";
import { restateUntimed } from "./idioms.ts";
import { MAX_SENTENCE_LENGTH } from "./limits.ts";
import type { Clause } from "./read-clauses.ts";
import { readComment } from "./read-comment.ts";
import { isOpening } from "./read-sentence.ts";
import { hasTiming, readLength, readTiming } from "./read-timing.ts";
import { Wording } from "./wording.ts";

// What a clause takes from the headings and lead-ins above it.

/** Outermost first. */
export function listLeadIns(clause: Clause, context: Context): Clause[] {
  const { leadIn } = clause;
  if (leadIn === undefined || !leadsIn(leadIn, context)) return [];
  const [lead, own] = [fold(leadIn).replace(/:$/, ""), fold(clause)];
  if (isAttestation(own) || isAttestation(lead)) return [];

  const all = [...listLeadIns(leadIn, context), leadIn];
  const goesOn = /(?:must|shall|should)$/i.test(lead) && /^(?:never|always) /i.test(own);
  if (hasModal(own) && !goesOn) return all.filter((each) => isLimit(fold(each)));
  const isCarried = isOperative(lead) || isCondition(lead) || isPermission(`${lead} ${own}`);
  return all.length > 1 || isCarried ? all : [];
}

/** A lead-in such as "The agent must:" says nothing by itself: its list's items carry it. */
export function isBareLeadIn(clause: Clause, context: Context): boolean {
  return leadsIn(clause, context) && isBare(clause, context);
}

function leadsIn(clause: Clause, context: Context): boolean {
  const text = fold(clause);
  if (clause.comment !== undefined) return false;
  if (!clause.isHeading) return text.endsWith(":");
  // A heading that is only a timing is a default, which a sentence may override.
  return text !== "" && readHeadingTiming(clause, context) === undefined && isBare(clause, context);
}

function isBare(clause: Clause, context: Context): boolean {
  const timed = catchFlaw(() =>
    readTiming(readLength(fold(clause).replace(/:$/, "")).rest, context.timezone),
  );
  return !(timed instanceof Flaw) && isOpening(restateUntimed(timed.rest).trim(), context);
}

/** An item with a modal of its own still falls under "before close:" or "if it fails:". */
function isLimit(lead: string): boolean {
  return !hasModal(lead) && (hasTiming(lead) || isCondition(lead));
}

export function findDefaultTiming({ headings }: Clause, context: Context): Timing | undefined {
  return headings
    .map((heading) => readHeadingTiming(heading, context))
    .findLast((timing) => timing !== undefined);
}

export function readHeadingTiming(heading: Clause, { timezone }: Context): Timing | undefined {
  const text = fold(heading)
    .replace(/:$| (?:duties|phase|gates?)$/i, "")
    .replace(/^pre-?start$/i, "before start")
    .replace(/^post-?(?:live|close)$/i, "after close")
    .replace(/^(?:start|mid-?point|close|closing)$/i, "at $&");
  const timed = catchFlaw(() => readTiming(text, timezone));
  return timed instanceof Flaw || timed.rest !== "" ? undefined : timed.timing;
}

export function isUnderDuties({ headings }: Clause): boolean {
  return headings.some((heading) => isDutiesHeading(fold(heading)));
}

/** A broken comment is reported at its own heading, and here says nothing. */
export function findSectionMark({ headings }: Clause): string | undefined {
  const comments = headings.map(({ comment }) => catchFlaw(() => readComment(comment?.text)));
  return comments
    .map((each) => (each instanceof Flaw ? undefined : each["informative-section"]))
    .find(Boolean);
}

/** A sentence that is too long for the grammar gives nothing to those below it. */
export function fold({ sentence }: Clause): string {
  return sentence.text.length > MAX_SENTENCE_LENGTH ? "" : new Wording(sentence.text).text;
}
