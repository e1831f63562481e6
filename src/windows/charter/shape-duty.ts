import { digestOf } from "../../core/digest.ts";
import { DAY, MINUTE } from "../../core/duration.ts";
import { isWaivable } from "./discover.ts";
import type { Draft } from "./draft-duty.ts";
import type { Binding, Duty, EvidenceClass, FailureAction, Form, Phase, Timing, Verb } from "./duty.ts";
import type { Judged } from "./judge-clause.ts";
import { MAX_SENTENCE_LENGTH } from "./limits.ts";
import { Wording } from "./wording.ts";

export interface Frame {
  lengthMs: number;
  graceMs?: number | undefined;
}

/** The verb selects the evidence, and what an unresolved core duty does. */
const PROOFS: Record<Binding["kind"], [Verb, EvidenceClass, FailureAction]> = {
  command: ["run", "deterministic-replay", "block-new-scope"],
  plan: ["run", "deterministic-replay", "block-completion"],
  file: ["write", "content-bound-store-row", "correct"],
  commit: ["commit", "deterministic-replay", "review-scope"],
  report: ["report", "content-bound-store-row", "repost"],
  recital: ["recite", "content-bound-store-row", "block-new-scope"],
  approval: ["approve", "verified-operator-approval", "block-new-scope"],
  guard: ["never-modify", "deterministic-replay", "block-completion"],
  attestation: ["attest", "verified-operator-approval", "block-completion"],
};

const FORMS: Record<Timing["kind"], Form> = {
  at: "gate",
  every: "cadence",
  daily: "cadence",
  within: "deadline",
  by: "deadline",
  after: "trigger",
  always: "invariant",
};

export function shapeDuty(judged: Extract<Judged, { kind: "compiled" }>, draft: Draft, frame: Frame): Duty {
  const { clause, leadIns, wording, comment } = judged;
  const { source, sentence } = clause;
  const { actor, binding, resolutions } = draft;
  const [verb, requiredEvidence, onFailure] = PROOFS[binding.kind];
  const timing = settleTiming(draft, frame);
  const phase = phaseOf(timing);
  const core = !isWaivable(wording.text.replace(/ that this held:.*/i, ""));
  const isLast = (phase === "close" || phase === "post-live") && onFailure === "block-new-scope";
  const coreAction = isLast ? "block-completion" : onFailure;
  const others = [...leadIns.map((leadIn) => leadIn.sentence), ...(clause.comment ? [clause.comment] : [])];
  return {
    id: comment.id ?? `${binding.kind === "plan" ? "plan" : verb}-${hashWording(judged)}`,
    spans: [source.spanOf(sentence), ...others.map((piece) => source.spanOf(piece))],
    statement: [...leadIns, clause].map((each) => each.sentence.text).join(" "),
    phase,
    core,
    actor,
    form: formOf(draft, timing),
    timing,
    graceMs: frame.graceMs ?? chooseGrace(timing, frame.lengthMs),
    verb,
    binding,
    requiredEvidence,
    failureAction: comment["on-failure"] ?? (core ? coreAction : "record-debt"),
    ...labelOf(draft),
    resolutions,
  };
}

function hashWording({ clause, wording }: Judged): string {
  const heading = new Wording(clause.headings.at(-1)?.sentence.text.slice(0, MAX_SENTENCE_LENGTH) ?? "");
  return digestOf(
    [heading, wording].map((each) => each.restore(each.text.toLowerCase())),
    8,
  );
}

/** Work that is due "before close" may be done at any time until then; a check is of the tree at that moment. */
function settleTiming({ timing, timingWords = "", binding }: Draft, { lengthMs }: Frame): Timing {
  const fromStart = (withinMs: number): Timing => ({ kind: "within", withinMs, of: "start" });
  if (timing === undefined) return fromStart(lengthMs);
  if (timing.kind !== "at" || (binding.kind !== "file" && binding.kind !== "commit")) return timing;
  const moment = timing.moments.join();
  if (moment === "mid" && /^(?:by|before) /i.test(timingWords)) return fromStart(Math.round(lengthMs / 2));
  return moment === "close" ? fromStart(lengthMs) : timing;
}

function phaseOf(timing: Timing): Phase {
  if (timing.kind === "at") return timing.moments[0] ?? "close";
  return FORMS[timing.kind] === "cadence" ? "cadence" : "continuous";
}

function formOf({ binding, forbids }: Draft, timing: Timing): Form {
  if (forbids) return "prohibition";
  if (binding.kind === "recital" || binding.kind === "approval") return binding.kind;
  return FORMS[timing.kind];
}

function labelOf({ binding, forbids }: Draft): Pick<Duty, "label"> {
  if (binding.kind === "attestation") return { label: "attested" };
  return forbids && binding.kind !== "guard" ? { label: "detect-only" } : {};
}

function chooseGrace(timing: Timing, lengthMs: number): number {
  // With no interval of its own, a duty gets long enough for a check to run or a person to answer.
  const interval = intervalOf(timing) ?? Math.max(lengthMs, 4 * MINUTE);
  return Math.min(15 * MINUTE, Math.ceil(interval / 4));
}

export function intervalOf(timing: Timing): number | undefined {
  if (timing.kind === "every") return timing.everyMs;
  if (timing.kind === "daily") return DAY;
  return "withinMs" in timing ? timing.withinMs : undefined;
}
