import type { Context, Resolved } from "./context.ts";
import { isCondition } from "./discover.ts";
import type { Actor, Binding } from "./duty.ts";
import { Flaw } from "./flaw.ts";
import { restateUntimed } from "./idioms.ts";
import { readAction, readForbidden, VERB } from "./read-action.ts";
import { findVagueTiming } from "./read-timing.ts";
import type { Wording } from "./wording.ts";

// The grammar is `[when,] actor modal action [timing]`. The timing is gone before a sentence gets here.

const FORBIDS =
  "(?:must|shall|should|may|will|can) (?:never|not)|mustn't|shouldn't|cannot|can't|won't|never|do not|don't|does not";
const OBLIGES = "must|shall|should|will|(?:has|have|needs?|is|are) to|(?:is|are) required to";
const MODAL = new RegExp(`^(?:(.*?) )??(?:(${FORBIDS})(?: ever)?|${OBLIGES})(?: also)?(?: (.*))?$`, "i");

const ACTORS: [Actor, RegExp][] = [
  ["runner", /^(?:runner|pawl|window)$/],
  ["agent", /^(?:agents?|you)$/],
  ["operator", /^(?:operator|i|human|person|user)$/],
];

const NEXT_VERB = `(?:${VERB}|report|send|notify|commit|approve|never|do not|must|should)\\b`;
const JOINT = new RegExp(
  `; |,? (?:and then|and|but|then) (?=${NEXT_VERB}|(?:i|the \\w+) \\w+ )|, (?=${NEXT_VERB})`,
  "i",
);

export interface Reading extends Resolved<Binding> {
  actor: Actor;
}

export function readSentence(text: string, wording: Wording, context: Context): Reading {
  const plain = restateUntimed(text);
  refuseTangle(plain, wording);
  const { subject, forbids, action } = splitSubject(plain, context);
  const named = findActor(subject, context);
  if (named === undefined && !/^(?:we)?$/i.test(subject)) {
    const message = `Pawl cannot hold "${wording.restore(subject)}" to a duty. It knows the runner, the agent and the operator.`;
    const to = /approve|review/i.test(action) ? "the operator" : "the agent";
    // A longer subject holds more than a name, which the rewrite would lose.
    throw new Flaw(
      "unknown-actor",
      message,
      subject.split(" ").length > 3 ? undefined : { from: subject, to },
    );
  }

  const { value, resolutions } = (forbids ? readForbidden : readAction)(action, wording, context);
  const actor = PERFORMERS[value.kind];
  // A plain command is addressed to the agent, whose review would prove nothing.
  if (actor === "operator" && subject === "" && /^review/i.test(action)) {
    const rewrite = { from: action, to: `I ${action.toLowerCase()}` };
    throw new Flaw(
      "unknown-actor",
      "It does not say who reviews. Only the operator can be held to that.",
      rewrite,
    );
  }
  // Whoever is told to run or report, Pawl does it, since an agent's word is no evidence.
  if (named === "agent" && actor === "runner")
    return { value, actor, resolutions: [...resolutions, "Pawl does it for the agent"] };
  if (named === undefined || named === actor || (named === "runner" && forbids))
    return { value, actor, resolutions };
  throw new Flaw("no-executor", `Only the ${actor} can be held to this.`, {
    from: subject,
    to: `the ${actor}`,
  });
}

const PERFORMERS: Record<Binding["kind"], Actor> = {
  command: "runner",
  plan: "runner",
  report: "runner",
  file: "agent",
  commit: "agent",
  recital: "agent",
  guard: "agent",
  approval: "operator",
  attestation: "operator",
};

export function isProhibition(text: string): boolean {
  return MODAL.exec(text)?.[2] !== undefined;
}

/** Whether it is the first half of a duty, as "the agent must never modify" is, with no content of its own. */
export function isOpening(text: string, context: Context): boolean {
  const { subject, action } = splitSubject(text, context);
  return (
    (subject === "" || findActor(subject, context) !== undefined) &&
    new RegExp(`^${VERB}?$`, "i").test(action)
  );
}

export function findActor(subject: string, { roles }: Context): Actor | undefined {
  const name = subject.toLowerCase().replace(/^(?:the|an?|each|every) /, "");
  return Object.hasOwn(roles, name) ? roles[name] : ACTORS.find(([, pattern]) => pattern.test(name))?.[0];
}

function splitSubject(text: string, context: Context): { subject: string; forbids: boolean; action: string } {
  const [matched, subject = "", forbids, action = ""] = MODAL.exec(text) ?? [];
  if (matched !== undefined) return { subject, forbids: forbids !== undefined, action };

  // "I approve" and "the runner sends a report" have no modal, and a command has no subject either.
  const [, first = "", verb = "", rest = ""] = /^((?:the |an? )?\S+) (\S+)(.*)$/i.exec(text) ?? [];
  if (findActor(first, context) === undefined && !/^we$/i.test(first))
    return { subject: "", forbids: false, action: text };
  return {
    subject: first,
    forbids: false,
    action: verb.replace(/ies$/i, "y").replace(/(?<!s)s$/i, "") + rest,
  };
}

export function isCompound(text: string): boolean {
  return findJoint(text) !== undefined;
}

/** "Review and approve" and "modify, edit or delete" are each one action. */
function findJoint(text: string): string | undefined {
  return /review and approve|(?:, \w+)+,? or /i.test(text) ? undefined : JOINT.exec(text)?.[0];
}

/** Refuses what would otherwise be misread as a part of the action. */
function refuseTangle(text: string, wording: Wording): void {
  const joint = findJoint(text);
  if (joint !== undefined) {
    const next = text.slice(text.indexOf(joint) + joint.length).charAt(0);
    const rewrite = { from: joint + next, to: `. ${next.toUpperCase()}` };
    throw new Flaw("compound-clause", "It holds more than one duty. Give each its own sentence.", rewrite);
  }
  const [beforeLanding] = /\bbefore (?:each|every|any) (?:landing|merge|task lands)/i.exec(text) ?? [];
  if (beforeLanding !== undefined) {
    const message = "Only a command that must pass can come before a landing. Other duties follow it.";
    throw new Flaw("vague-timing", message, { from: beforeLanding, to: "after each landing" });
  }
  const vague = findVagueTiming(text);
  if (vague !== undefined) {
    const to = /ly$|often|time|then|every/i.test(vague) ? "every 1 hour" : "before close";
    const message = `"${vague}" names no moment in the window. Give an interval, or a date, time and zone.`;
    throw new Flaw("vague-timing", message, { from: vague, to });
  }
  if (isCondition(text))
    throw new Flaw("vague-timing", `Pawl cannot observe the condition in "${wording.restore(text)}".`);
}
