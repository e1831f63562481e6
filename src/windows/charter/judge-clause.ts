import type { Context } from "./context.ts";
import {
  hasModal,
  hasStrongModal,
  isCondition,
  isDemand,
  isOperative,
  isPermission,
  statesDeadline,
} from "./discover.ts";
import { type Draft, draftDuty } from "./draft-duty.ts";
import { catchFlaw, Flaw } from "./flaw.ts";
import type { Clause } from "./read-clauses.ts";
import { type Comment, readComment, reasonOf } from "./read-comment.ts";
import {
  findDefaultTiming,
  findSectionMark,
  isBareLeadIn,
  isUnderDuties,
  listLeadIns,
  readHeadingTiming,
} from "./read-outline.ts";
import { findActor } from "./read-sentence.ts";
import { hasTiming } from "./read-timing.ts";
import { refuseQualified } from "./refuse-qualified.ts";
import { Wording } from "./wording.ts";

/** What became of a clause. `wording` includes the lead-ins that it inherits. */
export type Judged = { clause: Clause; wording: Wording; leadIns: Clause[] } & (
  | { kind: "prose" }
  | { kind: "informative"; reason: string }
  | { kind: "compiled"; draft: Draft | undefined; comment: Comment }
  | { kind: "refused"; flaw: Flaw }
);

const LABEL = /^(\*\*|__)([\p{L}\d -]{1,30})(?::\1|\1:)\s+(?=\S)/u;

/** A lead-in that its items' duties carry is not among them. */
export function judgeClauses(clauses: Clause[], context: Context): Judged[] {
  const all = clauses.map((clause) => judgeClause(clause, context));
  const aboveLists = new Set(clauses.map(({ leadIn }) => leadIn));
  const carried = new Set(all.flatMap(({ kind, leadIns }) => (kind === "compiled" ? leadIns : [])));
  return all.flatMap((judged): Judged[] => {
    const { clause } = judged;
    if (!aboveLists.has(clause) || !isBareLeadIn(clause, context)) return [judged];
    if (carried.has(clause) || judged.kind === "prose") return [];
    return [{ ...judged, kind: "informative", reason: "It leads into its list." }];
  });
}

export function judgeClause(clause: Clause, context: Context): Judged {
  const leadIns = listLeadIns(clause, context);
  const { label, rest } = splitLabel(clause, context);
  const parts = [...leadIns.map(({ sentence }) => sentence.text.replace(/[:：]([*_]*)$/, "$1")), rest];
  const wording = new Wording(parts.join(" "));
  const subject = { clause, wording, leadIns };

  const judged = catchFlaw((): Judged => {
    const comment = readComment(clause.comment?.text);
    const defaultTiming = findDefaultTiming(clause, context);
    const isListed =
      clause.isItem && (leadIns.length > 0 || defaultTiming !== undefined || isUnderDuties(clause));
    if (clause.comment === undefined && !isListed && !isFlagged(clause, wording.text, context))
      return { ...subject, kind: "prose" };

    const reason =
      reasonOf(comment) ?? (clause.comment === undefined ? findExcuse(clause, wording.text) : undefined);
    if (reason !== undefined) return { ...subject, kind: "informative", reason };
    if (clause.isHeading && clause.comment === undefined)
      throw new Flaw("no-check", "A heading is not a duty. Say it in a sentence below, or bind it.");
    const draft = draftDuty({ wording, comment, defaultTiming }, context);
    // A binding or an attestation says all that is meant, wherever it stands.
    const isSpelledOut =
      (comment.check ?? comment.protect) !== undefined || draft?.binding.kind === "attestation";
    if (draft !== undefined && !isSpelledOut) refuseQualified(clause, draft, { leadIns, label }, context);
    return { ...subject, kind: "compiled", comment, draft };
  });
  return judged instanceof Flaw ? { ...subject, kind: "refused", flaw: judged } : judged;
}

function isFlagged(clause: Clause, text: string, context: Context): boolean {
  if (!clause.isHeading) return isOperative(text);
  if (readHeadingTiming(clause, context) !== undefined) return false;
  return hasStrongModal(text) || statesDeadline(text) || (isDemand(text) && hasTiming(text));
}

function findExcuse(clause: Clause, text: string): string | undefined {
  if (clause.isQuoted) return "It is quoted, or indented as code.";
  return isPermission(text) ? "It gives permission." : findSectionMark(clause);
}

/** Sets aside "**Reports:**", but not a label that says who, when or whether. */
function splitLabel({ sentence: { text } }: Clause, context: Context): { label?: string; rest: string } {
  const [whole = "", , label = ""] = LABEL.exec(text) ?? [];
  const saysWhen = hasTiming(label) || isCondition(label);
  const saysWhether = hasModal(label) || /\b(?:not?|optional|example)\b/i.test(label);
  if (saysWhen || saysWhether || findActor(label, context) !== undefined) return { rest: text };
  return { label, rest: text.slice(whole.length) };
}
