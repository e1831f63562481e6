import { formatDuration } from "../../core/duration.ts";
import { count } from "../../core/text.ts";
import { LANES } from "../../trackers/labels.ts";
import { type Item, refOf } from "../../trackers/tracker.ts";
import type { BodyResult } from "../body.ts";
import { refOfItem } from "../matters/raise-matter.ts";
import type { Ref } from "../outcome.ts";
import { drawUpLesson, drawUpTask, taskIdOf } from "./draw-up-task.ts";
import { moveTo, postBack } from "./post-back.ts";
import { noteMarker, readStory, type Story } from "./read-story.ts";
import type { Intake, Progress } from "./workshop.ts";

// Another machine's lock cannot be seen, but no tick of it lasts longer than its time-out.
const TIMEOUTS_TO_ABANDON = 2;

/** `repaired`: it was put in the right lane. `waits`: it waited for a person before this tick, and still does. */
export type Handling = { was: "built" | "repaired" | "waits"; result: BodyResult };

const UNEXPLAINED: Progress = {
  is: "blocked",
  why: "the work was sent back with no comment",
  detail: "What is wrong with it?",
};

export async function loadStory({ tracker }: Intake, { id }: Item): Promise<Story> {
  return readStory(await tracker.history(id), await tracker.comments(id));
}

export async function removeIfContainer(intake: Intake, item: Item): Promise<Handling | undefined> {
  const children = await intake.tracker.children(item.id);
  if (children.length === 0) return undefined;
  const open = children.filter(({ state }) => state === "open").length;
  const why = `it is a container, with ${count(open, "open part")} of ${children.length}`;
  return takeOut(intake, item, await loadStory(intake, item), why, "Mark its parts ready instead.");
}

/** For an item that is ready or claimed, by the holder of its lock. Undefined if it is another's to work on. */
export async function takeItem(intake: Intake, item: Item): Promise<Handling | undefined> {
  const { workshop } = intake;
  const story = await loadStory(intake, item);
  if (story.objection !== undefined)
    return takeOut(
      intake,
      item,
      story,
      story.objection,
      "Read it as it stands, and mark it ready if it should be built.",
    );
  const isUnclaimed = story.claimant === undefined && item.labels.includes(LANES.ready);
  if (!isUnclaimed && story.claimant !== workshop.owner) return recoverClaim(intake, item, story);

  const wait = workshop.findWait(item, taskIdOf(item, story));
  if (wait !== undefined)
    return { was: "waits", result: { ...wait, refs: [refOfItem(item, "claimed"), ...(wait.refs ?? [])] } };
  const claimed = await claim(intake, item, story);
  return claimed && { was: "built", result: await build(intake, item, claimed) };
}

/** A label cannot be set on a condition, but comments have an order: of two machines, the first to comment has it. */
async function claim(intake: Intake, item: Item, before: Story): Promise<Story | undefined> {
  const { tracker, workshop, context } = intake;
  const marker = noteMarker("claim", before.round, workshop.owner);
  await tracker.comment(item.id, `Claimed by the loop \`${context.loop}\`.`, marker);
  const story = await loadStory(intake, item);
  const { claimant = workshop.owner } = story;
  if (claimant !== workshop.owner || story.round !== before.round) return undefined;
  await moveTo(tracker, item, "claimed");
  return story;
}

async function build(intake: Intake, item: Item, story: Story): Promise<BodyResult> {
  const { workshop, context } = intake;
  const { bounce, round } = story;
  if (bounce?.comments.length === 0) return postBack(intake, item, round, UNEXPLAINED);

  const lessons: Ref[] = bounce === undefined ? [] : await context.propose([drawUpLesson(item, bounce)]);
  const result = await postBack(
    intake,
    item,
    round,
    await workshop.build(item, await drawUpTask(item, story)),
  );
  const note = lessons.map(({ id }) => `, and proposed the lesson ${id}`).join("");
  const refs = [...(result.refs ?? []), ...lessons];
  return result.kind === "changed" || result.kind === "proposed"
    ? { ...result, what: result.what + note, refs }
    : { ...result, refs };
}

/** This loop's own claims need no recovery: it carries them on. */
async function recoverClaim(intake: Intake, item: Item, { round }: Story): Promise<Handling | undefined> {
  const { tracker, context } = intake;
  const quietMs = context.now() - item.updatedAt;
  if (quietMs < TIMEOUTS_TO_ABANDON * context.timeoutMs) return undefined;
  // By way of claimed, as only a new ready label starts a new round.
  await moveTo(tracker, item, "claimed");
  await moveTo(tracker, item, "ready");
  const text = `Nothing has come of this claim for ${formatDuration(quietMs)}, so the item is ready again.`;
  await tracker.comment(item.id, text, noteMarker("recovered", round));
  return takeItem(intake, { ...item, labels: [LANES.ready], updatedAt: context.now() });
}

async function takeOut(
  { tracker }: Intake,
  item: Item,
  { round }: Story,
  why: string,
  advice: string,
): Promise<Handling> {
  await tracker.comment(
    item.id,
    `Pawl does not build this item, as ${why}. ${advice}`,
    noteMarker("removed", round),
  );
  await tracker.relabel(item.id, { remove: [LANES.ready, LANES.claimed] });
  const what = `Took ${refOf(item)} out of ready, as ${why}`;
  return { was: "repaired", result: { kind: "proposed", what, refs: [refOfItem(item, "open")] } };
}
