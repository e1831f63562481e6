import { indent, oneLine } from "../../core/text.ts";
import type { ItemDetailView, ItemView } from "../../operations/views/item-view.ts";
import { refOf } from "../../trackers/tracker.ts";
import { table } from "./table.ts";

export function renderItems({ tracker, items }: { tracker: string; items: ItemView[] }): string {
  if (items.length === 0)
    return `No items to list in ${tracker}. Add \`--state all\` for closed ones, or file one with \`pawl tracker add TITLE\`.`;
  return table([["ITEM", "STATE", "LABELS", "TITLE"], ...items.map(cellsOf)]);
}

export function renderItem(item: ItemView): string {
  return [...cellsOf(item), item.url].filter(Boolean).join("  ");
}

export function renderItemDetail(item: ItemDetailView): string {
  const { body, parent, children, comments } = item;
  const parts = [
    `${renderItem(item)}\nFiled by ${signatureOf(item)}`,
    body && indent(body),
    parent && `Part of ${refOf({ id: parent })}`,
    children.length > 0 && `Children:\n${indent(table(children.map(cellsOf)))}`,
    ...comments.map((comment) => `${signatureOf(comment)}:\n${indent(comment.body)}`),
  ];
  return parts.filter(Boolean).join("\n\n");
}

function cellsOf(item: ItemView): string[] {
  return [refOf(item), item.closedAs ?? item.state, item.labels.join(", "), oneLine(item.title, 256)];
}

function signatureOf({ author, createdAt }: Pick<ItemView, "author" | "createdAt">): string {
  return `${author.name}${author.trusted ? "" : " (not trusted)"} at ${createdAt}`;
}
