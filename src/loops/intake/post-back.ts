import { fenced } from "../../core/markdown.ts";
import { oneLine } from "../../core/text.ts";
import { HUMAN_NEEDED, LANES, type Lane, listOtherLanes } from "../../trackers/labels.ts";
import { type Item, refOf, type Tracker } from "../../trackers/tracker.ts";
import { fitBody } from "../../trackers/vet.ts";
import type { BodyResult } from "../body.ts";
import { refOfItem } from "../matters/raise-matter.ts";
import type { Ref } from "../outcome.ts";
import { asClause } from "../tick/breakages.ts";
import { noteMarker } from "./read-story.ts";
import type { Intake, Progress } from "./workshop.ts";

const HOW_TO_ANSWER = `Answer in a comment, then label this item \`${LANES.ready}\` again.`;

export function moveTo(tracker: Tracker, { id }: Item, lane: Lane): Promise<void> {
  const add = lane === "blocked" ? [LANES.blocked, HUMAN_NEEDED] : [LANES[lane]];
  return tracker.relabel(id, { add, remove: listOtherLanes(LANES[lane]) });
}

/** The comment, the lane, then the closing: the next tick sees only open items, and makes up for one that died. */
export async function postBack(
  intake: Intake,
  item: Item,
  round: number,
  progress: Progress,
): Promise<BodyResult> {
  const { tracker, workshop } = intake;
  if (progress.is === "unfinished") return withRef(progress.result, refOfItem(item, "claimed"));
  const text =
    progress.is === "blocked"
      ? `Pawl cannot go on: ${progress.why}.\n\n${fenced(progress.detail)}\n\n${HOW_TO_ANSWER}`
      : progress.report;
  await tracker.comment(item.id, fitBody(text), noteMarker(progress.is, round));

  // What a person did to it in the meantime stands.
  const now = await tracker.get(item.id);
  const isOurs = now?.state === "open" && !now.labels.includes(LANES.ready) && isInWork(now);
  const lane = ({ landed: "done", "in-review": "review", blocked: "blocked" } as const)[progress.is];
  if (isOurs) await moveTo(tracker, item, lane);
  if (isOurs && lane === "done") await tracker.close(item.id, "completed");
  const ref = refOfItem(item, isOurs ? lane : "moved by someone else");
  if (progress.is !== "blocked") return withRef(progress.result, ref);

  await workshop.setAside(item);
  const run: Ref[] = progress.run === undefined ? [] : [{ kind: "run", id: progress.run }];
  const what = `Left ${refOf(item)} for you to answer, as ${progress.why}: "${asClause(oneLine(progress.detail, 120))}"`;
  return { kind: "proposed", what, refs: [ref, ...run] };
}

export function isInWork({ labels }: Item): boolean {
  return labels.includes(LANES.claimed) || labels.includes(LANES.review);
}

function withRef(result: BodyResult, ref: Ref): BodyResult {
  return { ...result, refs: [ref, ...(result.refs ?? [])] };
}
