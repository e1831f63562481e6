import { DAY, HOUR } from "../../core/duration.ts";
import type { Moment, Timing, TriggerEvent } from "./duty.ts";
import { Flaw } from "./flaw.ts";
import { CLOCK, readDailyTime, readTimestamp, TIMESTAMP } from "./read-clock.ts";
import { DURATION, readDuration, UNIT } from "./read-duration.ts";

const OF_WINDOW = "(?: of (?:the|this) window)?";
const THE = "(?:the |this )?(?:window(?:'s)? )?";
const START = `(?:${THE}(?:start(?:ing|s)?|open(?:ing|s)?|beginning|begins)${OF_WINDOW}|(?:we|you|work) (?:start|begin)s?)`;
const MID = `(?:${THE}(?:mid-?point|middle|halfway point)${OF_WINDOW})`;
const CLOSE = `(?:${THE}(?:clos(?:ing|es|e)|ends?)${OF_WINDOW}(?: the window)?|(?:we|you) (?:close|finish|stop|wrap up)|finishing|wrapping up)`;
const MOMENT = `(?:${START}|${MID}|${CLOSE})`;
const EACH = "(?:each|every|any|an?)";
const LANDING = `${EACH} (?:task (?:lands|has landed|is (?:landed|merged|done)|finishes|completes)|task landing|landed task|landing|merge|commit|task)|(?:something|anything|work|${EACH} (?:change|commit)) (?:lands|is merged)`;
const FAILURE = `${EACH} (?:task (?:fails|is quarantined)|task failure|failed task|failure)`;
const EVENT = `(?:${FAILURE}|${LANDING})`;
const DAYS = "daily|(?:every|each) day|(?:on )?weekdays|(?:every|each) weekday";
const AFTER = "(?:after|whenever|when|on|upon|(?:each|every) time)";

type Reader = (groups: string[], timezone: string | undefined) => Timing;

function phrase(pattern: string, flags = "i"): RegExp {
  return new RegExp(`(?<=^|[ ,:])(?:${pattern})(?=$|[ ,:])`, flags);
}

/** The longer forms first, since a shorter one may be a part of them. */
const FORMS: [RegExp, Reader][] = [
  [
    phrase(`at (${CLOCK}) (${DAYS})`),
    ([clock = "", days = ""], zone) => readDailyTime(clock, /week/i.test(days), zone),
  ],
  [
    phrase(`(${DAYS}) at (${CLOCK})`),
    ([days = "", clock = ""], zone) => readDailyTime(clock, /week/i.test(days), zone),
  ],
  [
    phrase(`(?:by|before|no later than) (${TIMESTAMP})`),
    ([written = ""], zone) => readTimestamp(written, zone),
  ],
  [
    phrase(`within (${DURATION}) (?:of|after) (${EVENT})`),
    ([within = "", event = ""]) => ({ kind: "after", event: toEvent(event), withinMs: toMs(within) }),
  ],
  [
    phrase(
      `within (${DURATION}) (?:of|before) ${CLOSE}|(?:with)?in the (?:last|final) (${DURATION}|${UNIT})`,
    ),
    ([one, other]) => ({ kind: "within", withinMs: toMs(one ?? other), of: "close" }),
  ],
  [
    phrase(
      `within (${DURATION})(?: (?:of|after|from) ${START})?|(?:with)?in the first (${DURATION}|${UNIT})`,
    ),
    ([one, other]) => ({ kind: "within", withinMs: toMs(one ?? other), of: "start" }),
  ],
  [
    phrase(`(?:at least )?(?:(?:once )?(?:every|each) (${DURATION}|${UNIT})|once (?:an?|per) (${UNIT}))`),
    ([one, other]) => ({ kind: "every", everyMs: toMs(one ?? other) }),
  ],
  [phrase("(?:at least )?hourly"), () => ({ kind: "every", everyMs: HOUR })],
  [phrase("(?:at least )?daily"), () => ({ kind: "every", everyMs: DAY })],
  [phrase(`if ${EACH} task fails`), () => ({ kind: "after", event: "task-failure" })],
  [phrase(`${AFTER} (${EVENT})`), ([event = ""]) => ({ kind: "after", event: toEvent(event) })],
  [
    phrase(`((?:at|before|by|${AFTER}) ${MOMENT}(?:(?:,? and|,) (?:(?:at|before|after) )?${MOMENT}){0,4})`),
    ([list = ""]) => ({ kind: "at", moments: toMoments(list) }),
  ],
  [phrase("(?:halfway|midway)(?: through(?: the window)?)?"), () => ({ kind: "at", moments: ["mid"] })],
];

const ALWAYS = phrase("always|at all times|continuously|throughout(?: th(?:e|is) window)?", "gi");
const DURING = phrase("(?:during|in) th(?:e|is) window");
const VAGUE = phrase(
  [
    "(?:as )?soon(?: as possible)?|asap|promptly|quickly|immediately|eventually|later|in a timely (?:manner|way)",
    "regularly|periodically|often|frequently|occasionally|sometimes|from time to time|now and then",
    `(?:as|when|if) (?:needed|necessary|appropriate|possible)|(?:every|within) (?:a )?(?:few|couple of) ${UNIT}`,
    `(?:at|by|before|until) (?:${CLOCK}|noon|midnight|tonight|tomorrow|morning|\\d{4}-\\d\\d-\\d\\d)`,
  ].join("|"),
);

// Not after a command: in "run `soak` for 2 hours", the time is not the window's.
const FOR = "^for|^spend|(?<=\\b(?:plan|on this) )(?:overnight |tonight )?for(?: up to)?";
const LENGTH = phrase(`(?:for|over|during|^spend) the next (${DURATION}|${UNIT})|(?:${FOR}) (${DURATION})`);
const LENGTH_ALONE = new RegExp(
  `^(?:th(?:e|is) window (?:(?:must |shall |will )?(?:lasts?|runs?|is open|stays open|is)(?: for)?|(?:closes|ends) after)|you have|stop after) (${DURATION})(?: long)?$`,
  "i",
);

export interface Timed {
  timing?: Timing;
  /** The words that gave the timing. */
  words?: string;
  /** The sentence without them. */
  rest: string;
}

export function readTiming(text: string, timezone: string | undefined): Timed {
  const plain = cut(cut(text, ALWAYS), DURING);
  for (const [pattern, read] of FORMS) {
    const [words, ...groups] = pattern.exec(plain) ?? [];
    if (words !== undefined) return { timing: read(groups, timezone), words, rest: cut(plain, pattern) };
  }
  const [words] = text.match(ALWAYS) ?? [];
  return words === undefined ? { rest: plain } : { timing: { kind: "always" }, words, rest: plain };
}

/** The window's length, as in "for the next 12 hours". */
export function readLength(text: string): { lengthMs?: number; words?: string; rest: string } {
  const [, alone] = LENGTH_ALONE.exec(text) ?? [];
  if (alone !== undefined) return { lengthMs: toMs(alone), words: alone, rest: "" };
  const [, one, other] = LENGTH.exec(text) ?? [];
  const words = one ?? other;
  return words === undefined ? { rest: text } : { lengthMs: toMs(words), words, rest: cut(text, LENGTH) };
}

export function findVagueTiming(text: string): string | undefined {
  return VAGUE.exec(text)?.[0];
}

export function hasTiming(text: string): boolean {
  return LENGTH.test(text) || LENGTH_ALONE.test(text) || FORMS.some(([pattern]) => pattern.test(text));
}

/** Removes a phrase, and the commas that set it off. */
function cut(text: string, pattern: RegExp): string {
  return text
    .replace(pattern, "\0")
    .replace(/[,:]? ?\0[,:]? ?/g, " ")
    .trim();
}

function toMs(words = ""): number {
  const milliseconds = readDuration(words);
  if (milliseconds !== undefined) return milliseconds;
  throw new Flaw("vague-timing", `"${words}" is no time at all.`, { from: words, to: "1 hour" });
}

function toEvent(words: string): TriggerEvent {
  return /fail|quarantined/i.test(words) ? "task-failure" : "landing";
}

/** In "before start and close", the second takes the preposition of the first. */
function toMoments(list: string): Moment[] {
  let preposition = "";
  const moments = list.split(/,? and |, /i).map((part): Moment => {
    preposition = /^(at|before|after)\b/i.exec(part)?.[0].toLowerCase() ?? preposition;
    if (/mid|half/i.test(part)) return "mid";
    if (/start|open|begin/i.test(part)) return preposition === "before" ? "pre-start" : "start";
    return preposition === "after" ? "post-live" : "close";
  });
  return MOMENTS.filter((moment) => moments.includes(moment));
}

const MOMENTS: Moment[] = ["pre-start", "start", "mid", "close", "post-live"];
