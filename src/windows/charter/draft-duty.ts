import type { Context } from "./context.ts";
import type { Actor, Binding, Timing } from "./duty.ts";
import { catchFlaw, Flaw } from "./flaw.ts";
import { restateTimed } from "./idioms.ts";
import { MAX_SENTENCE_LENGTH } from "./limits.ts";
import type { Comment } from "./read-comment.ts";
import { findActor, isCompound, isProhibition, type Reading, readSentence } from "./read-sentence.ts";
import { readLength, readTiming, type Timed } from "./read-timing.ts";
import { widenPattern } from "./resolve-paths.ts";
import type { Wording } from "./wording.ts";

/** What one sentence says, before the window's length is known. */
export interface Draft {
  actor: Actor;
  binding: Binding;
  /** Missing for the plan, which has the whole window. */
  timing?: Timing;
  /** The sentence's own words for it. */
  timingWords?: string;
  forbids: boolean;
  resolutions: string[];
}

interface Statement {
  wording: Wording;
  comment: Comment;
  /** What its heading supplies. */
  defaultTiming?: Timing;
}

type When = Omit<Timed, "rest">;

const ATTESTATION = /^(.{1,60}?) (?:must|shall|should) attest (.{1,100}?) that /i;
const ATTESTED: Reading = { actor: "operator", value: { kind: "attestation" }, resolutions: [] };
const USUAL_TIMINGS: Partial<Record<Binding["kind"], string>> = {
  report: "every 1 hour",
  recital: "at start",
};
const AT_CLOSE: Timing = { kind: "at", moments: ["close"] };

/** The operator's own attestation can be about anything, so the grammar leaves the rest of it unread. */
export function isAttestation(text: string): boolean {
  return ATTESTATION.test(text);
}

/** Nothing for a sentence that only gives the window's length. Throws a `Flaw`. */
export function draftDuty(statement: Statement, context: Context): Draft | undefined {
  const { wording, comment } = statement;
  const [, attester, when = ""] = ATTESTATION.exec(wording.text) ?? [];
  if (attester !== undefined && findActor(attester, context) === "operator")
    return toDraft(ATTESTED, { timing: readWhen(when, context), words: when }, false);

  const bound = readBinding(comment, context);
  if (bound !== undefined) return draftBound(bound, statement, context);
  if (wording.text.length > MAX_SENTENCE_LENGTH)
    throw new Flaw("compound-clause", `It is longer than ${MAX_SENTENCE_LENGTH} characters.`);

  const { lengthMs, rest } = readLength(wording.text);
  if (lengthMs !== undefined && rest === "") return undefined;
  const timed = readTiming(restateTimed(rest), context.timezone);
  refuseSecondTiming(timed, wording, context);
  const reading = readSentence(timed.rest, wording, context);
  if (comment.executor !== undefined && comment.executor !== reading.actor)
    throw new Flaw("bad-binding", `The ${reading.actor} performs this, unless the comment adds a check.`);
  if (comment.when !== undefined && timed.timing !== undefined)
    throw new Flaw("conflict", "Both the sentence and its comment say when.");
  const stated = comment.when === undefined ? timed : { timing: readWhen(comment.when, context) };
  return toDraft(
    reading,
    fitTiming(reading.value, stated, statement.defaultTiming),
    reading.value.kind === "guard",
  );
}

function refuseSecondTiming({ words: first, rest }: Timed, { text }: Wording, context: Context): void {
  const second = readTiming(rest, context.timezone);
  // Two duties with a timing each are split by the sentence's own reader.
  if (second.timing === undefined || isCompound(rest)) return;
  const [one = "", other = ""] = text.includes(`${first} and ${second.words}`)
    ? [first, second.words]
    : [second.words, first];
  const rewrite = {
    from: `${one} and ${other}`,
    to: `${one}. ${second.rest.replace(/ and$/i, "")} ${other}`,
  };
  throw new Flaw("compound-clause", "It has two timings. Give each its own sentence.", rewrite);
}

function readBinding({ check, protect, executor }: Comment, context: Context): Reading | undefined {
  if (executor === "operator") return ATTESTED;
  if (check !== undefined)
    return { actor: executor ?? "runner", value: { kind: "command", command: check }, resolutions: [] };
  if (protect === undefined) return undefined;
  const guarded = protect.split(/,(?![^{]*\})/).map((pattern) => widenPattern(pattern.trim(), context));
  return {
    actor: "agent",
    value: { kind: "guard", paths: guarded.flatMap(({ value }) => value) },
    resolutions: guarded.flatMap(({ resolutions }) => resolutions),
  };
}

/** The comment says how it is proved, so the sentence is free prose that may still say when. */
function draftBound(
  reading: Reading,
  { wording, comment, defaultTiming }: Statement,
  context: Context,
): Draft {
  const { kind } = reading.value;
  const forbids = kind === "guard" || isProhibition(wording.text);
  const own = catchFlaw(() => readTiming(wording.text, context.timezone));
  if (own instanceof Flaw && comment.when === undefined) throw own;
  const inProse = own instanceof Flaw || kind === "guard" ? {} : own;
  const stated: When = comment.when === undefined ? inProse : { timing: readWhen(comment.when, context) };

  if (kind === "attestation") {
    const timing = stated.timing ?? defaultTiming ?? AT_CLOSE;
    return toDraft(reading, timing.kind === "always" ? { timing: AT_CLOSE } : { ...stated, timing }, forbids);
  }
  return toDraft(
    reading,
    fitTiming(reading.value, stated, forbids ? { kind: "always" } : defaultTiming),
    forbids,
  );
}

function readWhen(words: string, context: Context): Timing {
  const { timing, rest } = readTiming(words.normalize("NFKC").replace(/\s+/g, " "), context.timezone);
  if (timing !== undefined && rest === "") return timing;
  throw new Flaw("vague-timing", `"${words}" is not a timing, as "every 3 hours" and "before close" are.`);
}

/** Not every timing suits every verb. */
function fitTiming({ kind }: Binding, stated: When, fallback: Timing | undefined): When {
  const { timing } = stated;
  const isGiven = timing !== undefined && (timing.kind !== "always" || kind === "command");
  if (kind === "guard") {
    if (isGiven)
      throw refuseTiming(stated, "A path is guarded for the whole window, so this takes no timing.");
    return { timing: { kind: "always" } };
  }
  if (kind === "plan") return isGiven ? fitPlanTiming(timing, stated) : {};
  if (isGiven) return stated;
  if (fallback !== undefined) return { timing: fallback };
  throw new Flaw("no-timing", "It does not say when.", {
    to: ` ${USUAL_TIMINGS[kind] ?? "before close"}`,
  });
}

function fitPlanTiming(timing: Timing, stated: When): When {
  if (timing.kind === "by" || (timing.kind === "within" && timing.of === "start")) return stated;
  if (timing.kind === "at" && ["start", "close"].includes(timing.moments.join())) return {};
  throw refuseTiming(stated, "A window runs its plan once, from its start. A loop can repeat one.");
}

function refuseTiming({ words }: When, message: string): Flaw {
  return new Flaw("conflict", message, words === undefined ? undefined : { from: words, to: "" });
}

function toDraft({ actor, value, resolutions }: Reading, { timing, words }: When, forbids: boolean): Draft {
  return { actor, binding: value, timing, timingWords: words, forbids, resolutions };
}
