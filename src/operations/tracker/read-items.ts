import * as z from "zod";
import { durationSchema } from "../../config/duration-schema.ts";
import { vetLabels } from "../../trackers/vet.ts";
import { defineOperation } from "../operation.ts";
import { itemDetailView, itemView, viewComment, viewItem } from "../views/item-view.ts";
import { findItem, itemId, useTracker } from "./use-tracker.ts";

export const trackerList = defineOperation({
  name: "tracker.list",
  summary: "List the tracker's items, oldest first",
  authority: "anyone",
  readOnly: true,
  input: z.object({
    state: z.enum(["open", "closed", "all"]).default("open"),
    label: z.array(z.string()).optional(),
    since: durationSchema.optional(),
  }),
  output: z.object({ tracker: z.string(), items: z.array(itemView) }),
  run: ({ state, label, since }, session) =>
    useTracker(session, "read", async (tracker) => {
      const updatedSince = since === undefined ? undefined : Math.max(0, Date.now() - since);
      const items = await tracker.list({ state, labels: vetLabels(label), updatedSince });
      return { tracker: tracker.name, items: items.map(viewItem) };
    }),
});

export const trackerShow = defineOperation({
  name: "tracker.show",
  summary: "Show an item with its comments, its parent and its children",
  authority: "anyone",
  readOnly: true,
  input: z.object({ id: itemId }),
  output: itemDetailView,
  run: ({ id }, session) =>
    useTracker(session, "read", async (tracker) => ({
      ...viewItem(await findItem(tracker, id)),
      parent: (await tracker.parent(id))?.id,
      children: (await tracker.children(id)).map(viewItem),
      comments: (await tracker.comments(id)).map(viewComment),
    })),
});
