import { oneLine, printable } from "../../core/text.ts";
import type { Notice, NoticeKind } from "../../outbox/notice.ts";
import { queueNotices } from "../../outbox/queue-notices.ts";
import { type Ending, type Loop, streamOf } from "../loop.ts";
import type { Outcome } from "../outcome.ts";
import { planAfterTick, restartSchedule } from "../plan-slots.ts";
import type { LoopEvent } from "../store/loop-events.ts";
import { updateLoop } from "../store/update-loop.ts";
import type { Conclusion, Station } from "./station.ts";

const LONGEST_SUMMARY = 1000;

const NOTICE_KINDS: Partial<Record<Outcome, NoticeKind>> = {
  "candidate-proposed": "ending",
  "change-proved": "ending",
  "approval-requested": "gate",
  "recovery-required": "failure",
  "policy-obsolete": "status",
};

/** One plain line, which the degradations lead. */
export function endingOf(conclusion: Omit<Ending, "degradations">, degradations: string[]): Ending {
  const { outcome, summary, refs, evidence } = conclusion;
  const line = oneLine(printable([...degradations, summary].join("; ")), LONGEST_SUMMARY);
  return { outcome, summary: line, degradations, refs, evidence };
}

/** Records the outcome, its notice and the next slot in one transaction. `dead`: another runner began the tick. */
export function endTick(
  station: Station,
  conclusion: Conclusion,
  degradations: string[],
  how: "manual" | "scheduled" | "dead",
): Loop {
  const { journal, name, audience } = station;
  const now = station.now();
  const { pulse, isStrike = false } = conclusion;
  const ended: LoopEvent = { type: "loop.ended", isStrike, ...endingOf(conclusion, degradations) };

  function plan(loop: Loop): LoopEvent[] {
    // Nothing was running while the runner was dead, so the next claim accounts for that time.
    if (how === "dead") return [];
    const proves = how === "manual" && !loop.isProven && conclusion.outcome !== "recovery-required";
    if (proves && loop.open?.isOutdated !== true)
      return [{ type: "loop.proven" }, restartSchedule({ ...loop, isProven: true }, now)];
    const durationMs = now - (loop.open?.startedAt ?? now);
    return planAfterTick(loop, now, { pulse, durationMs, random: station.random() });
  }
  return updateLoop(
    journal,
    name,
    now,
    (loop) => [ended, ...plan(loop)],
    (loop) => queueNotices(journal, audience, noticesOf(loop, conclusion), now),
  );
}

/** A matter is told once, however many ticks end on it. */
function noticesOf({ name, ticks, last }: Loop, { outcome, refs, detail }: Conclusion): Notice[] {
  const kind = NOTICE_KINDS[outcome];
  if (kind === undefined) return [];
  const gate = refs.find((ref) => ref.kind === "gate")?.id;
  const subject = kind === "ending" ? undefined : (gate ?? refs[0]?.id);
  const text = [`Loop ${name}: ${outcome}. ${last?.summary}`, detail].filter(Boolean).join("\n\n");
  return [{ key: `${outcome}:${subject ?? ticks}`, scope: streamOf(name), kind, text, gate }];
}
