import { messageOf } from "../../core/errors.ts";
import { oneLine } from "../../core/text.ts";
import { readGate } from "../../gates/gate-store.ts";
import { type Item, refOf, type Tracker } from "../../trackers/tracker.ts";
import type { Matter } from "../loop.ts";
import { pause, settle } from "../steer-loop.ts";
import { updateLoop } from "../store/update-loop.ts";
import { currentLoop, record, type Shift, type Station } from "../tick/station.ts";
import { PAUSE, refOfItem } from "./raise-matter.ts";

/** Acts on the gates that were answered. A go-ahead stays, for the tick that uses it. */
export function followAnswers({ journal, name, now }: Station): void {
  const time = now();
  updateLoop(journal, name, time, (loop) => {
    const choiceFor = ({ ref }: Matter): string | undefined =>
      ref?.kind === "gate" ? readGate(journal, ref.id)?.answer?.choice : undefined;
    const pausing = loop.matters.filter((matter) => choiceFor(matter) === PAUSE.name);
    const retrying = loop.matters.filter((matter) => choiceFor(matter) === "retry");
    return [...[...pausing, ...retrying].flatMap(settle), ...(pausing.length > 0 ? pause(loop, time) : [])];
  });
}

/** Lets go of the items that the operator has closed, and follows a duplicate to the item that stands. */
export async function reviewItems(shift: Shift): Promise<void> {
  const { station } = shift;
  const matters = currentLoop(station).matters.filter(({ ref }) => ref?.kind !== "gate");
  if (matters.length === 0) return;
  await unlessTrackerFails(shift, "could not see what was closed", async (tracker) => {
    for (const matter of matters) {
      const item = await findOpenItem(tracker, matter);
      if (item === undefined) record(station, settle(matter));
      else if (matter.ref?.id !== refOf(item)) {
        const ref = refOfItem(item, matter.ref?.state);
        record(station, [{ type: "loop.raised", matter: { ...matter, ref } }]);
      }
    }
  });
}

/** After a tick that worked, nobody needs to act on its escalations any more. */
export async function withdrawEscalations(shift: Shift): Promise<void> {
  const { station, tick } = shift;
  for (const matter of currentLoop(station).matters.filter(({ kind }) => kind === "escalation")) {
    if (matter.ref?.kind === "gate") {
      record(station, settle(matter));
      continue;
    }
    await unlessTrackerFails(shift, "left the escalation open", async (tracker) => {
      await closeItem(tracker, matter, `Tick ${tick} ran to its end, so nothing more is needed.`);
      record(station, settle(matter));
    });
  }
}

export async function closeItem(tracker: Tracker, matter: Matter, comment: string): Promise<void> {
  const item = await findOpenItem(tracker, matter);
  if (item === undefined) return;
  await tracker.comment(item.id, comment, `${matter.id}:closed`);
  await tracker.close(item.id, "completed");
}

async function findOpenItem(tracker: Tracker, { id }: Matter): Promise<Item | undefined> {
  return (await tracker.findByMarker(id)).find(({ state }) => state === "open");
}

/** For what the tick can do without. */
export async function unlessTrackerFails<T>(
  shift: Shift,
  consequence: string,
  work: (tracker: Tracker) => Promise<T>,
): Promise<T | undefined> {
  try {
    return await work(await shift.station.openTracker());
  } catch (error) {
    shift.degrade(`Tracker unreadable (${oneLine(messageOf(error), 80)}) — ${consequence}`);
    return undefined;
  }
}
