import { findFrontMatter } from "../../core/markdown.ts";
import type { Findings } from "../reading.ts";
import { markFences } from "./fences.ts";
import { BOLD_LEVEL, readHeading, readTaskName } from "./headings.ts";
import { type Line, splitLines } from "./lines.ts";

/** Mending one fence can uncover another. A bound keeps reading linear. */
const MAX_MENDING_ROUNDS = 8;

interface Numbered {
  id: string;
  line: Line;
}

/** Splits a plan into prose and code. Task numbering settles what badly paired fences leave in doubt. */
export function scanLines(text: string, findings: Findings): Line[] {
  const source = splitLines(text);
  const breaks = new Set<number>();
  const { body, end } = findFrontMatter(text);
  // Prose between two rules may hold tasks.
  const rules = { breaks, frontMatterEnd: /^[\w-]+:/.test(body) ? end : 0 };
  const strict = markFences(source, { ...rules, nesting: false });
  if (strict.every((line) => line.fence === undefined)) return strict;

  const nested = markFences(source, { ...rules, nesting: true });
  const nesting = countBroken(nested) <= countBroken(strict);
  let lines = nesting ? nested : strict;
  for (let round = 0; round < MAX_MENDING_ROUNDS; round += 1) {
    const swallowed = findFencedTasks(lines).filter((task) => task.swallowed);
    if (swallowed.length === 0) break;
    for (const task of swallowed) breaks.add(task.line.number);
    lines = markFences(source, { ...rules, nesting });
  }
  report(lines, strict, findings);
  return lines;
}

function countBroken(lines: Line[]): number {
  return lines.filter((line) => line.fence?.broken).length;
}

function findNumbered(lines: Line[]): Numbered[] {
  return lines.flatMap((line) => {
    const heading = line.kind === "hidden" ? undefined : readHeading(line);
    const name =
      heading === undefined || heading.level === BOLD_LEVEL ? undefined : readTaskName(heading.text);
    return name === undefined ? [] : [{ id: name.id, line }];
  });
}

/**
 * Task headings inside fences that continue the plan's numbering. One counts as swallowed if it fills a gap,
 * or if a fence is broken at or below it: a missing marker shows only where the pairs run out.
 */
function findFencedTasks(lines: Line[]): (Numbered & { swallowed: boolean })[] {
  const all = findNumbered(lines);
  const visible = all.filter((task) => task.line.kind === "prose");
  const ids = new Set(visible.map((task) => task.id));
  const lastBroken = lines.findLast((line) => line.fence?.broken)?.number ?? 0;
  const fenced: (Numbered & { swallowed: boolean })[] = [];
  let last = "0";
  let passed = 0;
  for (const task of all) {
    if (task.line.kind === "prose") {
      passed += 1;
    } else {
      if (ids.has(task.id) || !follows(last, task.id)) continue;
      const next = visible[passed];
      const fillsGap = next !== undefined && !follows(last, next.id);
      fenced.push({ ...task, swallowed: fillsGap || task.line.number <= lastBroken });
    }
    last = task.id;
  }
  return fenced;
}

/** Whether `id` comes straight after `last`, as 3 after 2, 1.3 after 1.2, or 2.1 after 1.4. */
function follows(last: string, id: string): boolean {
  const before = (last.match(/\d+/g) ?? []).map(Number);
  const after = (id.match(/\d+/g) ?? []).map(Number);
  const changed = after.findIndex((part, depth) => part !== before[depth]);
  const restarts = after.slice(changed + 1).every((part) => part <= 1);
  return changed >= 0 && after[changed] === (before[changed] ?? 0) + 1 && restarts;
}

function report(lines: Line[], strict: Line[], findings: Findings): void {
  const uncovered = findNumbered(lines).filter(
    ({ line }) => line.kind === "prose" && strict[line.number - 1]?.kind !== "prose",
  );
  for (const { id, line } of uncovered) {
    const message = `Badly paired code fences above hide task ${id} from Markdown viewers. It is read as a task.`;
    findings.warnings.push({ line: line.number, message });
  }
  for (const line of lines.filter(({ kind, fence }) => kind === "opening" && fence?.broken)) {
    findings.warnings.push({
      line: line.number,
      message: "This code fence is not closed where it should be.",
    });
  }
  for (const { id, line } of findFencedTasks(lines)) {
    const message = `Task ${id} is inside a code fence, so it is read as an example and does not run.`;
    findings.warnings.push({ line: line.number, message });
  }
}
