import { groupBy } from "../../core/group-by.ts";
import type { Findings } from "../reading.ts";
import type { Line } from "./lines.ts";
import type { Outline } from "./outline.ts";

const SPEAKS_OF_ORDER = /depend|block|requires|needs|prerequisite|\bdeps\b|\(after|\|.*wave|依[赖賴存]/i;

/**
 * Where each section numbers its tasks from 1, task 2 of the third section becomes 3.2.
 * A plan that states dependencies keeps its repeated ids and is refused, since "Task 2" is then ambiguous.
 */
export function qualifyIds(outline: Outline, lines: Line[], findings: Findings): Outline {
  const sections = [...groupBy(outline.items, (item) => item.sections.at(-1)).values()];
  const restart = sections[1]?.[0];
  const eachCountsUp = sections.every((items) => items.every(({ id }, index) => id === String(index + 1)));
  if (restart === undefined || !eachCountsUp || outline.parents.length > 0) return outline;
  if (lines.some(({ kind, text }) => kind === "prose" && SPEAKS_OF_ORDER.test(text))) return outline;
  findings.warnings.push({
    line: restart.head.number,
    message: "The numbering starts again here, so each id gets its section's position: this task is 2.1.",
  });
  const items = sections.flatMap((section, index) =>
    section.map((item) => ({ ...item, id: `${index + 1}.${item.id}` })),
  );
  return { ...outline, items: items.sort((one, other) => one.head.number - other.head.number) };
}
