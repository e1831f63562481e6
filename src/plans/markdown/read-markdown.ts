import type { Problem } from "../../core/errors.ts";
import type { Mention } from "../commands/mention.ts";
import { checkTaskCount } from "../limits.ts";
import { type ReadContext, type Reading, UNREADABLE } from "../reading.ts";
import { chooseOutline } from "./choose-outline.ts";
import { findFields } from "./fields.ts";
import { findMentions } from "./find-mentions.ts";
import { findHeadings, readHeading, readTaskName } from "./headings.ts";
import { joinWrappedCode } from "./join-wrapped-code.ts";
import { joinLines, type Line } from "./lines.ts";
import { linkTasks } from "./link-tasks.ts";
import { statementsOfSentences } from "./order-sentences.ts";
import { qualifyIds } from "./qualify-ids.ts";
import { readItem } from "./read-item.ts";
import { ReferenceReader } from "./references.ts";
import { scanLines } from "./scan-lines.ts";
import { statementsOfContext, statementsOfItem } from "./statements.ts";
import { warnOfStrays, warnOfWideIds } from "./warn-of-strays.ts";

/** Reads every dialect that is written in Markdown. */
export function readMarkdown(text: string, context: ReadContext): Reading {
  const lines = scanLines(text, context);
  context.problems.push(...findColourCodes(lines));
  const headings = findHeadings(lines);
  const outline = chooseOutline(lines, headings, context);
  const { dialect, items, parents } = qualifyIds(outline, lines, context);
  if (items.length === 0) context.problems.push(explainNoTasks(lines));
  // Reading each task's text is most of the work.
  const excess = checkTaskCount(items.length);
  context.problems.push(...excess);
  if (excess.length > 0) return UNREADABLE;

  const holders = new Set(items.flatMap((item) => [...item.ancestors, item]));
  const owned = new Set([...holders].flatMap(({ head, body }) => [head, ...body]));
  const rest = lines.filter((line) => !owned.has(line));
  context.warnings = context.warnings.concat(warnOfStrays(rest), warnOfWideIds(lines));
  const itemContext = { shared: findSharedChecks(rest), checkout: context.checkout };
  const read = items.map((outlined) => {
    const item = { ...outlined, body: joinWrappedCode(outlined.body) };
    const fields = findFields(item.body);
    return { task: readItem(item, fields, itemContext), statements: statementsOfItem(item, fields) };
  });

  const reader = new ReferenceReader(
    items.map((item) => item.id),
    context,
  );
  const statements = [
    ...statementsOfContext(rest, reader),
    ...(dialect === "speckit" ? statementsOfSentences(rest, reader) : []),
    ...read.flatMap((entry) => entry.statements),
  ];
  return {
    dialect,
    title: headings.find(({ level, line }) => level === 1 && !owned.has(line))?.text ?? "",
    context: joinLines(rest).replace(/\n{3,}/g, "\n\n"),
    links: [],
    parents,
    ...linkTasks(
      read.map((entry) => entry.task),
      statements,
      reader,
      context,
    ),
  };
}

/** ralphex's "## Validation Commands", which must pass after every task. */
function findSharedChecks(rest: Line[]): Mention[] {
  const start = rest.findIndex(
    (line) => line.kind === "prose" && /^#+\s+validation commands\s*$/i.test(line.text),
  );
  const [field] = start < 0 ? [] : findFields(rest.slice(start));
  return field === undefined ? [] : findMentions(field.body, [field]);
}

/** They would hide a heading or a box, and with it a task. */
function findColourCodes(lines: Line[]): Problem[] {
  const coloured = lines.find(({ kind, text }) => kind === "prose" && text.includes("\u001b["));
  if (coloured === undefined) return [];
  return [{ line: coloured.number, message: "The plan holds terminal colour codes.", fix: "Remove them." }];
}

function explainNoTasks(lines: Line[]): Problem {
  const fenced = lines.find(
    (line) => line.kind === "code" && readTaskName(readHeading(line)?.text ?? "") !== undefined,
  );
  if (fenced !== undefined) {
    return {
      line: fenced.number,
      message: "The plan has no tasks outside code fences.",
      fix: "Remove the fence around the tasks.",
    };
  }
  return {
    line: 1,
    message: "The plan has no tasks.",
    fix: 'Give each task a heading such as "### Task 1: Title", or a checkbox such as "- [ ] Title".',
  };
}
