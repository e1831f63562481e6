import { CLOCK } from "./read-clock.ts";
import { DURATION, UNIT } from "./read-duration.ts";
import { hasTiming } from "./read-timing.ts";

// Discovery is broad on purpose: a false alarm costs a comment, and a miss costs a duty.

function anyWord(...patterns: string[]): RegExp {
  return new RegExp(String.raw`(?<![\p{L}\d])(?:${patterns.join("|")})(?![\p{L}\d])`, "iu");
}

const STRONG_MODAL = anyWord("must(?:n't)?|shall|shan't|never");
const WEAK_MODAL = anyWord("should(?:n't)?|ought");
const OBLIGATION = anyWord(
  "always|ensures?|make sure|be sure|required?|requires|mandatory|deadlines?|no later than",
  "(?:needs?|has|have|is expected|are expected) to|responsible for|at all times",
  "cannot|can't|can not|may (?:not|only)|will not|won't|do not|don't|not (?:allowed|permitted|to be)",
  "prohibit(?:s|ed)?|forbid(?:s|den)?|off[- ]limits|under no circumstances",
  "read-only|protected|frozen|hands off|no-go|my (?:approval|sign-off|review|permission)|up to date",
);
const TIME = anyWord(
  `(?:within|every|each|after|before|by|until|in|for|during)(?: (?:the|first|last|next|about|at most))* (?:${DURATION}|${UNIT})`,
  String.raw`(?:at|by|before|until) (?:${CLOCK}|\d{4}-\d\d-\d\d\S*|noon|midnight|tomorrow|tonight|\w+day|(?:the )?end of)`,
  String.raw`\d+[ -]?${UNIT}|weekly|nightly`,
);

const DEADLINE = anyWord(`(?:within|the next) ${DURATION}|by (?:${CLOCK}|\\d{4}-\\S+)|no later than`);

const VERBS = [
  "run|execute|report|send|notify|tell|post|update|write|edit|commit|land|merge|push|read|re-?read|recite|reaffirm",
  "approve|review|sign|keep|avoid|leave|stay|stop|wait|ask|get|check|verify|confirm|test|deploy|publish|release",
  "use|follow|finish|complete|fix|add|remove|delete|create|make|build|document|record|log|back up|clean|work|protect",
  "modify|touch|change|alter|let|ping|message|e-?mail|alert|warn|give|summari[sz]e|re-?run|skip|pause|halt|abort|revert",
  "roll back|retry|open|close|rebase|bump|upgrade|install|rename|move|refrain|limit|restrict|stick|preserve|escalate",
].join("|");
/** It may follow an opening phrase, as in "if the tests fail, report". */
const COMMAND = new RegExp(
  `(?:^|[,:;] )(?:(?:please|then|also|first|finally|only|just),? )?(?:${VERBS}|no|nothing|nobody)(?: |$)`,
  "i",
);
/** It narrows or extends the sentence before it. */
const AFTERTHOUGHT =
  /^\(?(?:(?:but|and) )?(?:except\w*|unless|only|not|other than|apart from|(?:the )?same (?:for|goes)|likewise|ditto|also|otherwise)\b/i;
const PROMISE = new RegExp(
  `^(?:i|we|you|pawl|(?:the )?(?:agent|runner|operator))(?: will|'ll| is to| are to| want|(?: (?:${VERBS})s?))(?: |$)`,
  "i",
);
const PERMISSION = /^(?:you|i|we|pawl|(?:the |an? )?(?:agent|runner|operator)s?) (?:may|can) (?!not |only )/i;
const DUTIES_HEADING =
  /^(?:(?!not? |non-)(?:\S+ ){0,2}(?:duties|obligations|rules|responsibilities|requirements|tenets|constraints|guardrails)|(?:protected|forbidden|off[- ]limits|read-only|no-go|hands off)(?: \S+)?):?$/i;

export function hasStrongModal(text: string): boolean {
  return STRONG_MODAL.test(text);
}

/** "Should" alone makes a duty waivable. "Should never" is as weak as "should not". */
export function isWaivable(text: string): boolean {
  return WEAK_MODAL.test(text) && !hasStrongModal(text.replace(/should never/gi, ""));
}

export function hasModal(text: string): boolean {
  return hasStrongModal(text) || WEAK_MODAL.test(text) || /^(?:do not|don't|always) /i.test(text);
}

/** Whether it tells someone to do something, and does not just mention a time. */
export function isDemand(text: string): boolean {
  return hasModal(text) || [OBLIGATION, COMMAND, PROMISE, AFTERTHOUGHT].some((pattern) => pattern.test(text));
}

/** Whether it must compile, or else be marked informative. */
export function isOperative(text: string): boolean {
  return isDemand(text) || TIME.test(text) || hasTiming(text);
}

export function statesDeadline(text: string): boolean {
  return DEADLINE.test(text);
}

export function isPermission(text: string): boolean {
  return (
    PERMISSION.test(text) &&
    !hasModal(text) &&
    !OBLIGATION.test(text) &&
    !/\b(?:but|only|unless)\b/i.test(text)
  );
}

export function isCondition(text: string): boolean {
  return /\b(?:if|when|whenever|unless|once|while|until|except|in case)\b/i.test(text);
}

/** Every list item under such a heading is operative. */
export function isDutiesHeading(text: string): boolean {
  return DUTIES_HEADING.test(text);
}
