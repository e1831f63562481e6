import { DAY } from "../../core/duration.ts";
import type { Charter, CharterProblem, Compilation } from "./charter.ts";
import type { Context } from "./context.ts";
import { isAttestation } from "./draft-duty.ts";
import type { Duty } from "./duty.ts";
import { catchFlaw, Flaw } from "./flaw.ts";
import type { Settings } from "./front-matter.ts";
import { type Judged, judgeClause, judgeClauses } from "./judge-clause.ts";
import { MAX_LENGTH_MS } from "./limits.ts";
import type { Clause } from "./read-clauses.ts";
import { spellDuration } from "./read-duration.ts";
import { readLength } from "./read-timing.ts";
import { type Frame, shapeDuty } from "./shape-duty.ts";
import { suggestFixes } from "./suggest-fixes.ts";
import { listGuards, vetCompany, vetTiming } from "./vet-duty.ts";

const DEFAULT_LENGTH_MS = DAY;

interface Compiled extends Pick<Charter, "duties" | "informative">, Pick<Compilation, "prose"> {
  lengthMs: number;
  problems: CharterProblem[];
}

/** Every operative clause ends as a duty, an informative mark or a problem. */
export function compileDuties(
  clauses: Clause[],
  settings: Settings,
  context: Context,
  startsAt?: number,
): Compiled {
  const all = judgeClauses(clauses, context);
  const lengthMs = settings.length ?? findLength(all) ?? DEFAULT_LENGTH_MS;
  const frame: Frame = { lengthMs, graceMs: settings.grace };
  const guards = listGuards(all.flatMap((judged) => shape(judged, frame) ?? []));
  const compiled: Compiled = { lengthMs, duties: [], informative: [], prose: [], problems: [] };

  const vet = (judged: Judged): Judged & { duty?: Duty } => {
    if (judged.kind !== "compiled") return judged;
    const duty = shape(judged, frame, compiled.duties);
    const flaw = catchFlaw(() => {
      vetLength(judged, lengthMs);
      if (duty === undefined) return;
      vetTiming(duty, judged.draft?.timingWords, lengthMs, startsAt);
      vetCompany(duty, compiled.duties, guards, context);
    });
    return flaw instanceof Flaw ? { ...judged, kind: "refused", flaw } : { ...judged, duty };
  };

  for (const unvetted of all) {
    const judged = vet(unvetted);
    const { source, sentence, comment } = judged.clause;
    if (judged.duty !== undefined) compiled.duties.push(judged.duty);
    if (judged.kind === "informative")
      compiled.informative.push({
        span: source.spanOf(sentence),
        statement: sentence.text,
        reason: judged.reason,
      });
    if (judged.kind === "prose" && !judged.clause.isHeading && !judged.clause.isQuoted)
      compiled.prose.push({ span: source.spanOf(sentence), statement: sentence.text });
    if (judged.kind !== "refused") continue;
    compiled.problems.push({
      code: judged.flaw.code,
      span: source.spanOf({ start: sentence.start, end: (comment ?? sentence).end }),
      excerpt: comment === undefined ? sentence.text : `${sentence.text} ${comment.text}`,
      message: judged.flaw.message,
      fixes: suggestFixes(judged, judged.flaw, (clause) => vet(judgeClause(clause, context))),
    });
  }
  return compiled;
}

function shape(judged: Judged, frame: Frame, earlier: Duty[] = []): Duty | undefined {
  if (judged.kind !== "compiled" || judged.draft === undefined) return undefined;
  const duty = shapeDuty(judged, judged.draft, frame);
  // The same sentence twice under one heading has the same hash.
  const repeats = earlier.filter(({ id }) => id === duty.id || id.startsWith(`${duty.id}-`)).length;
  return judged.comment.id !== undefined || repeats === 0
    ? duty
    : { ...duty, id: `${duty.id}-${repeats + 1}` };
}

/** A sentence that fails for another reason still gives the length, so that the rest are judged against it. */
function findLength(all: Judged[]): number | undefined {
  return all
    .map((judged) => lengthIn(judged)?.lengthMs)
    .find((lengthMs = Infinity) => lengthMs <= MAX_LENGTH_MS);
}

function lengthIn({ kind, wording }: Judged): ReturnType<typeof readLength> | undefined {
  if (kind === "informative" || kind === "prose") return undefined;
  const length = catchFlaw(() => readLength(wording.text));
  return length instanceof Flaw ? undefined : length;
}

function vetLength(judged: Extract<Judged, { kind: "compiled" }>, lengthMs: number): void {
  const { lengthMs: stated = lengthMs, words } = lengthIn(judged) ?? {};
  const { executor, check, protect } = judged.comment;
  const isFreeProse = (executor ?? check ?? protect) !== undefined || isAttestation(judged.wording.text);
  if (stated === lengthMs || isFreeProse) return;
  const cause =
    stated > MAX_LENGTH_MS
      ? "A window lasts at most a year"
      : `The window already lasts ${spellDuration(lengthMs)}`;
  throw new Flaw("conflict", `${cause}.`, { from: words, to: spellDuration(lengthMs) });
}
