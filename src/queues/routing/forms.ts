import type { RoutingPhrases } from "../../config/routing-schema.ts";
import { anyOf, literals, whole } from "./patterns.ts";
import { NOT_YET, PIECE_OF_WORK, QUEUE_ONLY } from "./wording.ts";

/** One way to invoke the loop. A pattern's first group, if it matched, is the name given to the loop. */
export interface Form {
  pattern: RegExp;
  /** Alone, `run` and `continue` ask for a tick. Text after the first is a task, and after the second an amendment. */
  action: "execute" | "enqueue" | "amend" | "run" | "continue";
  /** What its clause may hold before it: only lead-ins, an order such as "fix it", or any plain statement. */
  before: "nothing" | "order" | "statement";
  /** What may follow with no punctuation between: nothing, a task that opens as one, or any text. */
  after: "nothing" | "task" | "text";
  /** Words that are common outside an invocation count only before a colon. */
  needsColon?: boolean;
}

/** Names for the loop itself. They name a queue only if one is called so. */
export const NICKNAMES = ["ironman", "engineering", "task-runner", "ironman-task-runner"];

const NAME = "([a-z0-9][\\w.-]{0,40}?)";
const RUNNER = "(?:ironman-)?task-? runner";
const LOOP = anyOf(`(?:${NAME}\\x20)?? (?:loop(?: engineering| ironman)?|${RUNNER})`);
const LOOP_OR_QUEUE = anyOf(`(?:${NAME}\\x20)?? (?:loop(?: engineering| ironman)?|${RUNNER}|queue|队列)`);
const THE = "(?:(?:the|this|our|my)\\x20)?";
const CURRENT = "(?:(?:current|active|running)\\x20)?";
const THIS = "(?:this|it|that|these|the following)(?: (?:task|request|one|job)s?)?";

function form(action: Form["action"], before: Form["before"], after: Form["after"], ...each: string[]): Form {
  return { pattern: new RegExp(whole(anyOf(...each)), "g"), action, before, after };
}

const BUILT_IN: Form[] = [
  form("continue", "statement", "text", `继续 (?:当前|这个|现在|刚才)?的? [走跑]? ${LOOP}(?: 任务)?`),
  form("amend", "nothing", "nothing", `(?:补充|修改|修订|追加到) 当前的? ${LOOP}(?: 任务)?`),
  form("amend", "nothing", "task", `amend ${THE}${CURRENT}${LOOP}(?: task)?(?: with| so that)?`),
  form("continue", "nothing", "task", `(?:continue|resume) (?:with )?${THE}${CURRENT}${LOOP}(?: task)?`),

  form("execute", "statement", "text", `走 (?:一下|一遍|个)? ${LOOP}`),
  form("execute", "statement", "text", `(?:[丢扔放][进到入给]|交给) ${LOOP}(?: 里面?| 中)?`),
  form("execute", "nothing", "task", `使?用 ${LOOP}(?: 来)?`),
  form("execute", "nothing", "task", `(?:use|invoke) ${THE}${LOOP}(?: (?:for|on) ${THIS}| for| on)?`),
  form(
    "execute",
    "nothing",
    "task",
    `(?:run|put|send|push|throw) ${THIS} (?:through|into|in|to|via) ${THE}${LOOP}`,
  ),
  form("execute", "order", "nothing", `(?:through|via|using) ${THE}${LOOP}`),
  form("run", "nothing", "task", `(?:run|start|运行|执行|跑一下|启动) ${THE}${LOOP_OR_QUEUE}(?: once| now)?`),
  form("execute", "nothing", "task", `enqueue(?: ${THIS})?(?: (?:in|into|on|to) ${THE}${LOOP_OR_QUEUE})?`),
  form("execute", "nothing", "text", `enqueue(?=\\x20(?:[\\w'-]{1,40}\\x20){0,6}${whole(PIECE_OF_WORK)})`),
  form("execute", "statement", "task", "(?<![只仅加进放插写])入队"),
  form("execute", "nothing", "nothing", "立[刻即]执行"),
  form("execute", "nothing", "task", `loop (?:engineering|ironman)|ironman loop|${RUNNER}`),
  { ...form("execute", "nothing", "nothing", `loop(?:\\x20${NAME})?`), needsColon: true },
  { ...form("execute", "nothing", "nothing", `${NAME}\\x20 (?:loop|queue|队列)`), needsColon: true },

  form("enqueue", "nothing", "task", QUEUE_ONLY, `queue (?:up )?${THIS}(?: up)?`),
  form("enqueue", "nothing", "task", `(?:add|put) ${THIS} (?:to|in|on) ${THE}(?:${NAME}\\x20)?queue`),
  form("enqueue", "statement", "nothing", `(?:加入|加到|[放丢][进到入]) ${NAME}? 队列里?`),
  form("enqueue", "nothing", "nothing", `^(?!不要|别)${NOT_YET}(?=[ .!]{0,4}$)`),
  { ...form("enqueue", "nothing", "nothing", NOT_YET), needsColon: true },
];

/** The user's forms, then the built-in ones. */
export function formsOf(phrases: RoutingPhrases): Form[] {
  const own = (["amend", "enqueue", "execute"] as const).flatMap((action) =>
    literals(phrases[action]).map((phrase) => form(action, "nothing", "text", phrase)),
  );
  return [...own, ...BUILT_IN];
}
