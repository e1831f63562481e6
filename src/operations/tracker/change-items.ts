import * as z from "zod";
import type { Session } from "../../app/session.ts";
import { InputError } from "../../core/errors.ts";
import { LANES, listOtherLanes } from "../../trackers/labels.ts";
import type { Tracker } from "../../trackers/tracker.ts";
import { vetLabels } from "../../trackers/vet.ts";
import { defineOperation } from "../operation.ts";
import { type ItemView, itemView, viewItem } from "../views/item-view.ts";
import { findItem, itemId, useTracker } from "./use-tracker.ts";

// A label, a comment or a closing may be an approval, so each of these is the operator's alone.

const labelList = z.array(z.string()).default([]);

function change(session: Session, id: string, work: (tracker: Tracker) => Promise<void>): Promise<ItemView> {
  return useTracker(session, "write", async (tracker) => {
    await work(tracker);
    return viewItem(await findItem(tracker, id));
  });
}

function vetOneLane(given: string[]): string[] {
  const labels = vetLabels(given);
  const lanes = Object.values(LANES).filter((lane) => labels.includes(lane));
  if (lanes.length <= 1) return labels;
  throw new InputError({
    message: `An item is in one lane, and ${lanes.join(" and ")} were named.`,
    fix: "Keep one of them.",
  });
}

export const trackerAdd = defineOperation({
  name: "tracker.add",
  summary: "File an item in the tracker",
  authority: "operator",
  input: z.object({
    title: z.string(),
    body: z.string().default(""),
    label: labelList,
    ready: z.boolean().default(false),
    parent: itemId.optional(),
  }),
  output: itemView,
  run: ({ label, ready, ...draft }, session) =>
    useTracker(session, "write", async (tracker) => {
      const labels = vetOneLane(ready ? [...label, LANES.ready] : label);
      const { item } = await tracker.file({ ...draft, labels });
      return viewItem(item);
    }),
});

export const trackerComment = defineOperation({
  name: "tracker.comment",
  summary: "Comment on an item",
  authority: "operator",
  input: z.object({ id: itemId, text: z.string().trim().min(1) }),
  output: itemView,
  run: ({ id, text }, session) => change(session, id, (tracker) => tracker.comment(id, text)),
});

export const trackerLabel = defineOperation({
  name: "tracker.label",
  summary: "Add labels to an item, or remove them; adding a lane takes it out of the others",
  authority: "operator",
  input: z.object({ id: itemId, add: labelList, remove: labelList }),
  output: itemView,
  run({ id, ...given }, session) {
    const add = vetOneLane(given.add);
    if (add.length + given.remove.length === 0)
      throw new InputError({
        message: "No label was named.",
        fix: "Name one to add, or pass --remove LABEL.",
      });
    const remove = [...given.remove, ...add.flatMap(listOtherLanes)];
    return change(session, id, (tracker) => tracker.relabel(id, { add, remove }));
  },
});

export const trackerClose = defineOperation({
  name: "tracker.close",
  summary: "Close an item as completed or as not planned",
  authority: "operator",
  input: z.object({ id: itemId, reason: z.enum(["completed", "not-planned"]).default("completed") }),
  output: itemView,
  run: ({ id, reason }, session) => change(session, id, (tracker) => tracker.close(id, reason)),
});

export const trackerReopen = defineOperation({
  name: "tracker.reopen",
  summary: "Reopen a closed item",
  authority: "operator",
  input: z.object({ id: itemId }),
  output: itemView,
  run: ({ id }, session) => change(session, id, (tracker) => tracker.reopen(id)),
});
