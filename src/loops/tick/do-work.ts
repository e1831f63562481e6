import { oneLine } from "../../core/text.ts";
import type { BodyContext, BodyResult } from "../body.ts";
import { askToRun, takeAnswer } from "../matters/ask-operator.ts";
import { escalate, holdBack } from "../matters/escalate.ts";
import { proposeCandidates } from "../matters/propose-candidates.ts";
import { refOfItem } from "../matters/raise-matter.ts";
import { reviewItems, withdrawEscalations } from "../matters/review-matters.ts";
import { explainCutShort, explainError, explainProblems, explainTimeout } from "./breakages.ts";
import { conclude } from "./conclude.ts";
import { type Conclusion, currentLoop, type Shift } from "./station.ts";

/** All that a tick does between its start and its outcome. Only a failing journal makes it throw. */
export async function doWork(shift: Shift, isManual: boolean): Promise<Conclusion> {
  const { runbook } = shift;
  await reviewItems(shift);
  if (runbook.state === "unusable")
    return escalate(shift, explainProblems("runbook", "Its runbook cannot be used", runbook.problems));
  const held = isManual ? undefined : holdBack(shift);
  if (held !== undefined) return held;

  try {
    return await workWithinBounds(shift);
  } catch (error) {
    return escalate(shift, explainError(error));
  }
}

async function workWithinBounds(shift: Shift): Promise<Conclusion> {
  const { station, tick, runbook } = shift;
  const { maxItems, timeout, approval } = runbook.values;
  const loop = currentLoop(station);
  const { waiting, answer } = takeAnswer(shift);
  if (waiting !== undefined) return waiting;

  const context: BodyContext = {
    loop: loop.name,
    tick,
    folder: station.folderOf(tick),
    maxItems,
    timeoutMs: timeout,
    signal: station.interrupt,
    answer: answer?.text,
    isRecovering: loop.matters.some(({ kind }) => kind === "escalation"),
    now: station.now,
    propose: async (candidates) =>
      (await proposeCandidates(shift, candidates)).filed.map((item) => refOfItem(item)),
    degrade: shift.degrade,
  };
  return withinTime(context, async (timed) => {
    // Work that the operator has just let through, or that the last tick left unfinished, is known to be there.
    const isKnown =
      answer !== undefined ||
      loop.open?.answeredGate !== undefined ||
      loop.recent[0] === "approval-requested" ||
      context.isRecovering;
    if (loop.probe !== undefined && !isKnown && !(await station.probe(loop.probe, timed))) {
      const what = `result of the probe \`${oneLine(loop.probe, 80)}\`, which found no work`;
      return conclude(shift, { kind: "scanned", scan: { what, seen: 1 } });
    }
    if (approval === "always" && answer === undefined) return askToRun(shift);

    const conclusion = await conclude(shift, await runBody(shift, timed));
    if (conclusion.outcome !== "recovery-required") await withdrawEscalations(shift);
    return conclusion;
  });
}

async function withinTime<T>(context: BodyContext, work: (timed: BodyContext) => Promise<T>): Promise<T> {
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort("The tick ran out of time."), context.timeoutMs);
  try {
    return await work({ ...context, signal: AbortSignal.any([context.signal, limit.signal]) });
  } finally {
    clearTimeout(timer);
  }
}

/** When a body was cut short, that is the cause, whatever the body made of it. */
async function runBody({ station, runbook }: Shift, context: BodyContext): Promise<BodyResult> {
  const { signal, folder, timeoutMs } = context;
  const body = station.createBody(currentLoop(station), runbook);
  const result = await body(context).catch(
    (error): BodyResult => ({ kind: "broken", breakage: explainError(error) }),
  );
  const isFinished = result.kind !== "broken" && result.kind !== "scanned";
  if (!signal.aborted || isFinished) return result;
  const breakage = station.interrupt.aborted
    ? explainCutShort("was stopped", folder)
    : explainTimeout(timeoutMs, folder);
  return { kind: "broken", breakage, refs: result.refs };
}
