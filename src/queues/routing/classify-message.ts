import type { RoutingPhrases } from "../../config/routing-schema.ts";
import { classifyScope, type Scope } from "./classify-scope.ts";
import { findInvocation, type Invocation } from "./find-invocation.ts";
import { foldText, hide, hideCitations } from "./fold-text.ts";
import { formsOf } from "./forms.ts";
import { isRetracted } from "./is-retracted.ts";
import { anyOf, contains, literals, whole } from "./patterns.ts";
import { type Request, readRequest } from "./read-request.ts";
import { LOOP_MENTION, ONLY_STATUS, OTHER_LOOPS, STATUS_WORD } from "./wording.ts";

export const INTENTS = ["execute", "enqueue", "amend", "status", "direct"] as const;
type Intent = (typeof INTENTS)[number];

export interface Classification {
  intent: Intent;
  /**
   * The message without its invocation; for `status` and `direct`, all of it. It is empty when the message
   * only steers: with `execute` ("run the queue", "继续当前 loop") that asks for a tick, and adds no task.
   */
  request: string;
  /** The queue that the message names. It may be one that does not exist. */
  queue?: string;
  scope: Scope;
}

export interface RoutingRules {
  /** The config's `routing` key. */
  phrases?: RoutingPhrases;
  /** The names of the queues that exist. */
  queues?: string[];
}

const OTHER_LOOP = new RegExp(whole(OTHER_LOOPS), "g");
const MENTION = contains(LOOP_MENTION);
const ASKS_ONLY_STATUS = new RegExp(`^${ONLY_STATUS}[ .?!]{0,4}$`);
const STATUS = contains(STATUS_WORD);

/** Says what a chat message asks of the loop. Only an explicit invocation starts work. */
export function classifyMessage(message: string, rules: RoutingRules = {}): Classification {
  const { phrases = {}, queues = [] } = rules;
  const text = hideCitations(foldText(message)).replace(OTHER_LOOP, hide);
  const invocation = findInvocation(text, formsOf(phrases), queues);

  if (invocation === undefined || isRetracted(text.slice(invocation.end))) {
    const unchanged = { request: message.trim(), scope: classifyScope(message, phrases) };
    if (invocation !== undefined || !asksForStatus(text, phrases)) return { intent: "direct", ...unchanged };
    return { intent: "status", ...unchanged, queue: queues.find((queue) => namesQueue(text, queue)) };
  }

  const request = readRequest(message, text, invocation, phrases);
  const { action, queue } = invocation;
  if (ASKS_ONLY_STATUS.test(foldText(request.text)) && !request.isAddition && action !== "amend") {
    // "Run the queue and report the status" asks for a tick. "Loop: status" does not.
    if (action === "run" || action === "continue")
      return { intent: "execute", request: "", queue, scope: "task" };
    return { intent: "status", request: message.trim(), queue, scope: "task" };
  }
  return {
    intent: intentOf(invocation, request),
    request: request.text,
    queue,
    scope: classifyScope(request.text, phrases),
  };
}

function intentOf({ action }: Invocation, { text, isAddition, isDeferred }: Request): Intent {
  if (action === "amend" || (action === "continue" && (isAddition || text !== ""))) return "amend";
  return action === "enqueue" || isDeferred ? "enqueue" : "execute";
}

function asksForStatus(text: string, phrases: RoutingPhrases): boolean {
  if (MENTION.test(text) && STATUS.test(text)) return true;
  return literals(phrases.status).some((phrase) => contains(anyOf(phrase)).test(text));
}

function namesQueue(text: string, queue: string): boolean {
  const name = anyOf(...literals([queue]));
  return contains(anyOf(`${name} (?:loop|queue|队列)`, `(?:loop|queue|队列) ${name}`)).test(text);
}
