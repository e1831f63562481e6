import { type Form, NICKNAMES } from "./forms.ts";
import { anyOf, contains, startsWith, whole } from "./patterns.ts";
import * as words from "./wording.ts";

export interface Invocation {
  action: Form["action"];
  /** Where it stands in the message, with its lead-in. */
  start: number;
  end: number;
  queue?: string;
}

/** The words around a match, up to the nearest punctuation. */
interface Setting {
  /** The clause before this one, with the mark that ends it. */
  previous: string;
  before: string;
  after: string;
  /** The mark that ends the clause, if any, and the clause behind it. */
  mark: string;
  next: string;
}

/** How far from a match its setting is read. */
const REACH = 240;

// A full stop inside a file name or a version ends nothing.
const BREAK = /([,:;!?\n()—]|\.(?![a-z0-9])|(?<![a-z0-9])\.| - )/;

const LEAD_INS = `(?:[ *•-]{0,4}${whole(anyOf(words.LEAD_IN, words.POLITE_ASK))}){0,5}[ *•-]{0,8}`;
const ONLY_LEAD_INS = new RegExp(`^${LEAD_INS}$`);
const JOINED = new RegExp(` (?:and|then|but) ${LEAD_INS}$`);
const ORDER = new RegExp(`^${LEAD_INS}${whole(anyOf(words.TASK_VERB, "run|put|send|push"))}`);
const MODIFIER = anyOf(words.RUN_NOW, words.QUEUE_ONLY, words.NOT_YET, words.ADDITION);
const ONLY_TRIMMINGS = new RegExp(`^${LEAD_INS}(?:${MODIFIER}|吧|一下|again|for me)?${LEAD_INS}$`);
const OPENS_TASK = new RegExp(`^${LEAD_INS}${whole(anyOf(words.TASK_VERB, MODIFIER, "to|and|also"))}`);
const ENDS_IN_LINK = /\b(?:for|on|with|so that)$/;

const NEGATION = contains(words.NEGATION);
const DENIED = new RegExp(`${whole(words.NEGATION)}(?: [a-z]+)? *$`);
const POLITE_ASK = contains(words.POLITE_ASK);
const TALK_BEFORE = contains(words.TALK_BEFORE);
const TALK_AFTER = startsWith(words.TALK_AFTER);
const SECOND_THOUGHT = startsWith(words.SECOND_THOUGHT);
const ONLY_CITED = /^ +\ufffc{8,}[ .]*$/;
const ASKS = /(?:[吗呢么]|是什么意思) *$/;
const CONDITION = startsWith(words.CONDITION);
const PUT_OFF = new RegExp(`^${LEAD_INS}${words.LATER} *,$`);
const REPORTING = new RegExp(`${whole(words.REPORTING)}[ .]{0,4}[,:\n]$`);

/** The first place where the writer orders the loop to act. Of two that start together, the longer. */
export function findInvocation(text: string, forms: Form[], queues: string[]): Invocation | undefined {
  const found = forms.flatMap((form) => findForm(text, form, queues) ?? []);
  return found.sort((one, other) => one.start - other.start || other.end - one.end)[0];
}

function findForm(text: string, form: Form, queues: string[]): Invocation | undefined {
  for (const match of text.matchAll(form.pattern)) {
    const end = match.index + match[0].length;
    const setting = readSetting(text, match.index, end);
    if (!isOrdered(form, setting) || !isFollowedWell(form, setting, match[0])) continue;

    const name = match[1] ?? NICKNAMES.find((each) => each !== "engineering" && match[0].includes(each));
    const queue = name === undefined ? undefined : resolveQueue(name, queues);
    const isStranger = name !== undefined && queue === undefined && !NICKNAMES.includes(name);
    // "Use the second loop" is about code. A name that no queue has needs a form that leaves no doubt.
    if (isStranger && (form.needsColon || (form.before !== "statement" && setting.mark !== ":"))) continue;

    const start = match.index - leadInOf(setting.before).length;
    return { action: form.action, start, end, queue: isStranger ? name : queue };
  }
  return undefined;
}

function readSetting(text: string, start: number, end: number): Setting {
  const behind = text.slice(Math.max(0, start - REACH), start).split(BREAK);
  const [after = "", mark = "", next = ""] = text.slice(end, end + REACH).split(BREAK, 3);
  return { previous: behind.slice(-3, -1).join(""), before: behind.at(-1) ?? "", after, mark, next };
}

function leadInOf(before: string): string {
  return (ONLY_LEAD_INS.exec(before) ?? JOINED.exec(before))?.[0] ?? "";
}

/** Whether what comes before makes the match an order: not denied, asked about, supposed, put off or cited. */
function isOrdered(form: Form, { previous, before }: Setting): boolean {
  if (REPORTING.test(previous) || (CONDITION.test(previous) && previous.endsWith(","))) return false;
  if (PUT_OFF.test(previous)) return false;
  if (form.before === "order") return ORDER.test(before) && !DENIED.test(before);
  if (ONLY_LEAD_INS.test(before)) return true;
  if (NEGATION.test(before.trimEnd())) return false;
  if (form.before === "nothing") return ORDER.test(before) && JOINED.test(before) && !form.needsColon;
  // An English sentence that holds a Chinese invocation talks about it, unless it gives an order.
  return ORDER.test(before) || !(TALK_BEFORE.test(before) || /^[a-z' ]+$/.test(before));
}

function isFollowedWell(form: Form, { before, after, mark, next }: Setting, matched: string): boolean {
  const endsClause = ONLY_TRIMMINGS.test(after);
  if (endsClause && mark === ":") return true;
  const isCall = after === "" && mark === "(" && !OPENS_TASK.test(next);
  if (form.needsColon || isCall) return false;

  const isPolite = POLITE_ASK.test(before);
  if (isPolite && !/please/.test(before + after)) return false;
  const isAsked = !isPolite && (mark === "?" || ASKS.test(after));
  if (endsClause) return !isAsked && !(mark === "," && SECOND_THOUGHT.test(next));

  if (form.after === "nothing" || TALK_AFTER.test(after)) return false;
  // "走 loop 查一下为什么失败？" asks the loop, and not about it.
  if (OPENS_TASK.test(after)) return !ASKS.test(after);
  return !isAsked && (form.after === "text" || ONLY_CITED.test(after) || ENDS_IN_LINK.test(matched));
}

/** The queue of that name, else the only one whose name has it as a part. */
function resolveQueue(name: string, queues: string[]): string | undefined {
  const exact = queues.find((queue) => queue.toLowerCase() === name);
  const partial = queues.filter((queue) => `-${queue.toLowerCase()}-`.includes(`-${name}-`));
  return exact ?? (partial.length === 1 ? partial[0] : undefined);
}
