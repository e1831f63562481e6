import { formatDuration } from "../../core/duration.ts";
import { groupBy } from "../../core/group-by.ts";
import { fenced } from "../../core/markdown.ts";
import type { TimelineView } from "../views/attempt-view.ts";
import { type Block, splitAtCode } from "./document.ts";

export function writeMarkdown(blocks: Block[]): string {
  return `${blocks.map(writeBlock).join("\n\n")}\n`;
}

function writeBlock(block: Block): string {
  switch (block.kind) {
    case "heading":
      return `${"#".repeat(block.level)} ${escapeText(block.text)}`;
    case "paragraph":
      return escapeText(block.text);
    case "facts":
      return block.rows.map(([label, value]) => `- **${label}:** ${escapeText(value)}`).join("\n");
    case "table":
      return writeTable(block.head, block.rows);
    case "output":
      return fenced(block.text, "text");
    case "timeline":
      return writeTimeline(block.timeline);
  }
}

const MARKUP = /[\\`*_[\]<>|~&#@]|:(?=\/\/)|(?<=www)\./g;

/** One line in which nothing is a link, a mention, or other markup than a command set as code. */
function escapeText(text: string): string {
  return splitAtCode(text.replace(/\s+/g, " ").trim())
    .map((piece, index) => (index % 2 === 1 ? `\`${piece}\`` : piece.replace(MARKUP, "\\$&")))
    .join("");
}

function writeTable(head: string[], rows: string[][]): string {
  const lines = [head, head.map(() => "---"), ...rows.map((row) => row.map(escapeText))];
  return lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function writeTimeline({ attempts, to }: TimelineView): string {
  const rows = [...groupBy(attempts, ({ slot }) => slot)].map(([slot, own]) => {
    const steps = own.map(({ task, action, result, startedAt, endedAt = to }) => {
      const repair = action === "start" ? "" : `${action}, `;
      return `${task} (${repair}${formatDuration(endedAt - startedAt)}, ${result})`;
    });
    return [String(slot), steps.join(" → ")];
  });
  return writeTable(["Slot", "Tasks, in order"], rows);
}
