import * as z from "zod";
import { formatIso } from "../../core/time.ts";
import type { Comment, Item } from "../../trackers/tracker.ts";

const authorView = z.object({ name: z.string(), trusted: z.boolean() });

export const itemView = z.object({
  id: z.string(),
  url: z.string().optional(),
  title: z.string(),
  body: z.string(),
  labels: z.array(z.string()),
  state: z.enum(["open", "closed"]),
  closedAs: z.enum(["completed", "not-planned"]).optional(),
  author: authorView,
  marker: z.string().optional(),
  createdAt: z.string(),
  updatedAt: z.string(),
  closedAt: z.string().optional(),
});

const commentView = z.object({ body: z.string(), author: authorView, createdAt: z.string() });

export const itemDetailView = itemView.extend({
  parent: z.string().optional(),
  children: z.array(itemView),
  comments: z.array(commentView),
});

export type ItemView = z.output<typeof itemView>;
export type ItemDetailView = z.output<typeof itemDetailView>;

export function viewItem({ createdAt, updatedAt, closedAt, ...item }: Item): ItemView {
  return {
    ...item,
    createdAt: formatIso(createdAt),
    updatedAt: formatIso(updatedAt),
    closedAt: closedAt === undefined ? undefined : formatIso(closedAt),
  };
}

export function viewComment({ body, author, createdAt }: Comment): z.output<typeof commentView> {
  return { body, author, createdAt: formatIso(createdAt) };
}
