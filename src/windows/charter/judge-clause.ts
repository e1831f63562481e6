import type { Context } from "./context.ts";
import {
  hasModal,
  hasStrongModal,
  isCondition,
  isDemand,
  isDutiesHeading,
  isOperative,
  isPermission,
} from "./discover.ts";
import { type Draft, draftDuty, isAttestation } from "./draft-duty.ts";
import type { Timing } from "./duty.ts";
import { catchFlaw, Flaw } from "./flaw.ts";
import type { Clause } from "./read-clauses.ts";
import { type Comment, readComment, reasonOf } from "./read-comment.ts";
import { findActor, isOpening } from "./read-sentence.ts";
import { hasTiming, readLength, readTiming } from "./read-timing.ts";
import { Wording } from "./wording.ts";

/** What became of a clause. `wording` includes the lead-ins that it inherits. */
export type Judged = { clause: Clause; wording: Wording; leadIns: Clause[] } & (
  | { kind: "prose" }
  | { kind: "informative"; reason: string }
  | { kind: "compiled"; draft: Draft | undefined; comment: Comment }
  | { kind: "refused"; flaw: Flaw }
);

const LABEL = /^(\*\*|__)([\p{L}\d -]{1,30})(?::\1|\1:)\s+(?=\S)/u;

export function judgeClause(clause: Clause, context: Context): Judged {
  const leadIns = listLeadIns(clause, context);
  const parts = [
    ...leadIns.map(({ sentence }) => sentence.text.replace(/[:：]([*_]*)$/, "$1")),
    dropLabel(clause, context),
  ];
  const wording = new Wording(parts.join(" "));
  const subject = { clause, wording, leadIns };

  const judged = catchFlaw((): Judged => {
    const comment = readComment(clause.comment?.text);
    const defaultTiming = findDefaultTiming(clause, context);
    const isListed =
      clause.isItem && (leadIns.length > 0 || defaultTiming !== undefined || isUnderDuties(clause));
    if (clause.comment === undefined && !isListed && !isFlagged(clause, wording.text))
      return { ...subject, kind: "prose" };

    const reason =
      reasonOf(comment) ?? (clause.comment === undefined ? findExcuse(clause, wording.text) : undefined);
    if (reason !== undefined) return { ...subject, kind: "informative", reason };
    if (clause.isHeading && clause.comment === undefined)
      throw new Flaw("no-check", "A heading is not a duty. Say it in a sentence below, or bind it.");
    return {
      ...subject,
      kind: "compiled",
      comment,
      draft: draftDuty({ wording, comment, defaultTiming }, context),
    };
  });
  return judged instanceof Flaw ? { ...subject, kind: "refused", flaw: judged } : judged;
}

/** A lead-in such as "The agent must:" says nothing by itself: its list's items carry it. */
export function isBareLeadIn(clause: Clause, context: Context): boolean {
  const text = fold(clause).replace(/:$/, "");
  const timed = catchFlaw(() => readTiming(readLength(text).rest, context.timezone));
  return clause.comment === undefined && !(timed instanceof Flaw) && isOpening(timed.rest, context);
}

function isFlagged({ isHeading }: Clause, text: string): boolean {
  return isHeading ? hasStrongModal(text) || (isDemand(text) && hasTiming(text)) : isOperative(text);
}

function findExcuse(clause: Clause, text: string): string | undefined {
  if (clause.isQuoted) return "It is quoted, or indented as code.";
  if (isPermission(text)) return "It gives permission.";
  return clause.headings.map((heading) => readMark(heading)["informative-section"]).find(Boolean);
}

/** Outermost first. */
function listLeadIns(clause: Clause, context: Context): Clause[] {
  const { leadIn } = clause;
  if (leadIn === undefined || leadIn.comment !== undefined) return [];
  const [lead, own] = [fold(leadIn), fold(clause)];
  if (isAttestation(own) || isAttestation(lead)) return [];
  const isOpen = leadIn.isHeading ? hasModal(lead) && isBareLeadIn(leadIn, context) : lead.endsWith(":");
  if (!isOpen) return [];

  const outer = listLeadIns(leadIn, context);
  // An item with a modal of its own still falls under its lead-in's "before close" or "if it fails".
  const limits = (each: Clause): boolean =>
    !hasModal(fold(each)) && (hasTiming(fold(each)) || isCondition(fold(each)));
  if (hasModal(own)) return [...outer, leadIn].filter(limits);
  return outer.length > 0 ||
    isOperative(lead.slice(0, leadIn.isHeading ? undefined : -1)) ||
    isCondition(lead)
    ? [...outer, leadIn]
    : [];
}

/** Drops "**Reports:**", but not a label that says who or when. */
function dropLabel({ sentence }: Clause, context: Context): string {
  const [whole = "", , label = ""] = LABEL.exec(sentence.text) ?? [];
  const matters =
    hasModal(label) || hasTiming(label) || isCondition(label) || findActor(label, context) !== undefined;
  return matters || /\b(?:not?|optional|example)\b/i.test(label)
    ? sentence.text
    : sentence.text.slice(whole.length);
}

function findDefaultTiming({ headings }: Clause, { timezone }: Context): Timing | undefined {
  return headings
    .map((heading) => {
      const text = fold(heading)
        .replace(/:$| (?:duties|phase|gates?)$/i, "")
        .replace(/^pre-?start$/i, "before start")
        .replace(/^post-?(?:live|close)$/i, "after close")
        .replace(/^(?:start|mid-?point|close|closing)$/i, "at $&");
      const timed = catchFlaw(() => readTiming(text, timezone));
      return timed instanceof Flaw || timed.rest !== "" ? undefined : timed.timing;
    })
    .findLast((timing) => timing !== undefined);
}

function isUnderDuties({ headings }: Clause): boolean {
  return headings.some((heading) => isDutiesHeading(fold(heading)));
}

/** A broken comment is reported at its own clause, and here says nothing. */
function readMark({ comment }: Clause): Comment {
  const read = catchFlaw(() => readComment(comment?.text));
  return read instanceof Flaw ? {} : read;
}

function fold({ sentence }: Clause): string {
  return new Wording(sentence.text).text;
}
