import type { RoutingPhrases } from "../../config/routing-schema.ts";
import type { Invocation } from "./find-invocation.ts";
import { anyOf, literals, whole } from "./patterns.ts";
import { ADDITION, LEAD_IN, NOT_YET, QUEUE_ONLY, RUN_NOW } from "./wording.ts";

export interface Request {
  /** The message's own characters, without the words that steer the loop. */
  text: string;
  isDeferred: boolean;
  isAddition: boolean;
}

type Span = [start: number, end: number];

const MARKS = ",:;.!\\n()—";
const LEAD_INS = `(?:${whole(LEAD_IN)} {0,4}){0,3}`;
const TRIMMED = /[\s,:;，：；、—]/;
/** Leftovers that ask for nothing. */
const EMPTY = new RegExp(`^[\\s${MARKS}?]{0,8}(?:${LEAD_INS}|把?这个?|吧)[\\s${MARKS}?]{0,8}$`);

/** `text` is the message as folded and hidden; its offsets are the message's. */
export function readRequest(message: string, text: string, at: Invocation, phrases: RoutingPhrases): Request {
  const deferral = anyOf(QUEUE_ONLY, NOT_YET, ...literals(phrases.enqueue));
  const addition = anyOf(ADDITION, ...literals(phrases.amend));
  const end = skipSteering(text, at.end, [deferral, addition, RUN_NOW]);
  const steering = text.slice(at.start, end);
  const asides = findAsides(text, deferral).filter(([from, to]) => to <= at.start || from >= end);

  const kept = spansBetween([[at.start, end], ...asides], message.length)
    .filter(([from, to]) => !EMPTY.test(text.slice(from, to)))
    .map(([from, to]) => trimMarks(message.slice(from, to)));
  return {
    text: kept.join("\n"),
    isDeferred: asides.length > 0 || new RegExp(deferral).test(steering),
    isAddition: new RegExp(addition).test(steering),
  };
}

/** Passes over what follows an invocation and still steers it, as in "，只入队：" or " to". */
function skipSteering(text: string, from: number, modifiers: string[]): number {
  // "Don't run the migration" is the task's own text: a modifier is one only if it ends there.
  const modifier = `[ ${MARKS}]{0,6}${LEAD_INS}${whole(anyOf(...modifiers))}(?! {0,4}[a-z\\ufffc\\u4e00-\\u9fff])`;
  const spaced = `[ ,]{0,4}${LEAD_INS}(?=[\\u4e00-\\u9fff])${anyOf(...modifiers)}(?= )`;
  const link = ` {0,4}(?:${whole("(?:to|and)")}|吧|一下|-(?= ))`;
  const steering = new RegExp(`(?:${modifier}|${spaced}){0,4}(?:${link})?(?:[.!)](?![\\w/.]))?`, "y");
  steering.lastIndex = from;
  return from + (steering.exec(text)?.[0].length ?? 0);
}

/** Enqueue-only wording that is a clause of its own, wherever it stands. */
function findAsides(text: string, deferral: string): Span[] {
  const opening = `(?:^|[${MARKS}]|(?<=\\?)| (?=but |and |[\\u4e00-\\u9fff]))`;
  const aside = new RegExp(`${opening} {0,4}${LEAD_INS}${deferral} {0,4}(?:[.!)]|(?=[${MARKS}]|$))`, "g");
  return [...text.matchAll(aside)].map(({ index, 0: found }) => [index, index + found.length]);
}

function spansBetween(cuts: Span[], length: number): Span[] {
  const spans: Span[] = [];
  let from = 0;
  for (const [start, end] of cuts.sort(([one], [other]) => one - other)) {
    spans.push([from, start]);
    from = end;
  }
  return [...spans, [from, length]];
}

function trimMarks(text: string): string {
  let start = 0;
  let end = text.length;
  while (start < end && TRIMMED.test(text.charAt(start))) start += 1;
  while (end > start && TRIMMED.test(text.charAt(end - 1))) end -= 1;
  return text.slice(start, end);
}
