import { describeSchedule, formatSpan } from "../../schedules/schedule.ts";
import { HUMAN_NEEDED } from "../../trackers/labels.ts";
import { type Draft, type Item, refOf, type Tracker } from "../../trackers/tracker.ts";
import { type Loop, type Matter, markerOf } from "../loop.ts";
import { type Conclusion, currentLoop, type Shift } from "../tick/station.ts";
import { formatDay, raiseInTracker } from "./raise-matter.ts";
import { unlessTrackerFails } from "./review-matters.ts";

interface Quiet {
  loop: Loop;
  windowMs: number;
  since: number;
  /** The summary of the tick that found nothing. */
  summary: string;
}

/** For a tick that found nothing: proposes the teardown of a loop that has been quiet for its whole window. */
export async function proposeRetirement(shift: Shift, summary: string): Promise<Conclusion | undefined> {
  const { station, runbook } = shift;
  const windowMs = runbook.values.retireAfter;
  if (windowMs === "never") return undefined;
  const loop = currentLoop(station);
  const since = station.now() - windowMs;
  // A landed change leaves nothing in the tracker, and a loop that is young or was paused has had no window yet.
  if (Math.max(loop.registeredAt, loop.resumedAt ?? 0, loop.producedAt ?? 0) > since) return undefined;
  const quiet = { loop, windowMs, since, summary };
  return unlessTrackerFails(shift, "skipped the retirement check", (tracker) =>
    propose(shift, tracker, quiet),
  );
}

async function propose({ station }: Shift, tracker: Tracker, quiet: Quiet): Promise<Conclusion | undefined> {
  const { loop, windowMs, since } = quiet;
  const id = markerOf(loop.name, "retirement");
  const proposals = await tracker.findByMarker(id);
  const isOpen = proposals.some(({ state }) => state === "open");
  const declined = isOpen ? undefined : proposals.find(({ closedAt = 0 }) => closedAt > loop.registeredAt);
  // More silence is the same evidence. New evidence is work after the decline, and then a new silence.
  if (declined !== undefined && (loop.producedAt ?? 0) <= (declined.closedAt ?? 0)) return undefined;

  const markerPrefix = markerOf(loop.name, "candidate", "");
  if ((await tracker.list({ state: "all", markerPrefix, createdSince: since })).length > 0) return undefined;

  const what = `It has produced nothing in ${formatSpan(windowMs)}`;
  const matter: Matter = { id, kind: "retirement", what };
  const ref = await raiseInTracker(station, matter, draftProposal(tracker, quiet, declined));
  const summary = `${what}; proposed teardown in ${ref.id}.`;
  return { outcome: "policy-obsolete", summary, refs: [ref], evidence: [], pulse: "empty" };
}

function draftProposal(tracker: Tracker, { loop, windowMs, since, summary }: Quiet, declined?: Item): Draft {
  const { name, schedule, producedAt = 0 } = loop;
  const history =
    declined &&
    `${refOf(declined)} was declined on ${formatDay(declined.closedAt ?? 0)}. The loop worked again until ${formatDay(producedAt)}, and has been quiet since.`;
  const parts = [
    `The loop ${name} runs ${describeSchedule(schedule)}, and has produced nothing in ${formatSpan(windowMs)}. It runs on as before until you decide.`,
    "## Evidence",
    `A search of ${tracker.name} for its items since ${formatDay(since)} found 0. Its latest tick: ${summary}`,
    history,
    "## How to answer",
    [
      `- Approve: run \`pawl loop teardown ${name}\`. Its runbook and history are kept.`,
      "- Decline: close this item. The loop carries on, and does not ask again without new evidence.",
      `- Run it less often: \`pawl loop cadence ${name} --every DURATION\`.`,
    ].join("\n"),
  ];
  return {
    title: `Retire the loop ${name}?`,
    body: parts.filter(Boolean).join("\n\n"),
    labels: [HUMAN_NEEDED],
  };
}
