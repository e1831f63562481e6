import { labelSchema } from "../../config/temporal-schema.ts";
import { type Contract, placeOn } from "../../core/contract.ts";
import { digestOf } from "../../core/digest.ts";
import { chooseChecks } from "../commands/choose-checks.ts";
import type { Mention } from "../commands/mention.ts";
import type { ReadTask } from "../reading.ts";
import { withoutCode } from "../text/inline.ts";
import { isManualTitle, isOptionalSection, isOptionalTitle, leavesTestsRed } from "../text/task-traits.ts";
import { entriesOf, type Field } from "./fields.ts";
import { findFiles } from "./find-files.ts";
import { findMentions } from "./find-mentions.ts";
import type { FieldKind } from "./labels.ts";
import { contentOf, isBlank, isRule, joinLines, type Line, readBox } from "./lines.ts";
import type { Item } from "./outline.ts";
import { untick } from "./ticks.ts";

const YES = /^(?:yes|true|required)\b/i;
const PERSON = /^(?:manual|human|person|operator)$/i;
const ORDER_FIELDS: FieldKind[] = ["needs", "blocks", "wave", "status"];
export const INLINE_DEPENDENCY =
  /[(（](?:depends on|blocked by|after|requires|依赖)[:：]?\s*([^()（）]*\d[^()（）]*)[)）]/i;

interface ItemContext {
  /** Commands that the plan gives for every task. */
  shared: Mention[];
  checkout?: string;
}

/** Reads one task's contract from its text. Its place in the graph is settled later. */
export function readItem(item: Item, fields: Field[], { shared, checkout }: ItemContext): ReadTask {
  const { id, title, head, body, ancestors, done, together, ticks } = item;
  const isBox = readBox(head) !== undefined;
  const sentences = [title, ...body.filter((line) => line.kind === "prose" && !isBlank(line)).map(contentOf)];
  const leavesRed = leavesTestsRed(title, [...item.preamble, ...sentences]);
  const mentions = findMentions(isBox ? [head, ...body] : body, fields);
  const { checks, leftOut } = chooseChecks([...mentions, ...shared], { leavesRed, checkout });
  const titles = [...ancestors.map((ancestor) => ancestor.title), title];
  const namedForPerson =
    [...titles, item.sections.at(-1)?.text ?? ""].some(isManualTitle) && checks.length === 0;
  const contract = placeOn(labelSchema.safeParse(wordOf(fields, "runsOn")).data, {
    title: title === "" ? `Task ${id}` : title,
    goal: [...ancestors, item].map(textOf).join("\n\n"),
    ...findFiles(fields, isBox ? sentences : [], checkout),
    checks,
    criteria: findCriteria(fields, mentions),
    leavesRed,
    manual: namedForPerson || isGivenToPerson(fields),
    ...readAssignment(fields),
  });
  const optional =
    item.starred ||
    titles.some(isOptionalTitle) ||
    item.sections.some((section) => section.level > 1 && isOptionalSection(section.text)) ||
    YES.test(wordOf(fields, "optional"));
  const digest = digestOf([
    titles.map((text) => text.replace(INLINE_DEPENDENCY, "").trim()),
    [...ancestors.map((ancestor) => contentLines(ancestor.body, [])), contentLines(body, fields)],
    shared.map((mention) => mention.command),
  ]);
  return { id, line: head.number, contract, digest, done, optional, leftOut, free: false, together, ticks };
}

function textOf({ head, body }: Pick<Item, "head" | "body">): string {
  const end = body.findLastIndex((line) => !isBlank(line) && !isRule(line)) + 1;
  return joinLines([head, ...body.slice(0, end)]);
}

/** The lines that say what the task is, free of ticks, layout and the fields that hold other tasks' numbers. */
function contentLines(body: Line[], fields: Field[]): string[] {
  const ordering = fields.filter((field) => ORDER_FIELDS.includes(field.kind));
  const skipped = new Set(ordering.flatMap((field) => [field.line, ...field.body]));
  const kept = body.filter((line) => !isBlank(line) && !isRule(line) && !skipped.has(line));
  const sharingLine = fields.filter((field) => skipped.has(field.line) && !ORDER_FIELDS.includes(field.kind));
  return [...kept.map((line) => untick(line).trimEnd()), ...sharingLine.map((field) => field.value)];
}

function wordOf(fields: Field[], kind: FieldKind): string {
  const value = fields.find((field) => field.kind === kind)?.value ?? "";
  return value.replace(/[`*]|\s\(.*|\.$/g, "").trim();
}

function isGivenToPerson(fields: Field[]): boolean {
  return (
    YES.test(wordOf(fields, "manual")) ||
    PERSON.test(wordOf(fields, "kind")) ||
    PERSON.test(wordOf(fields, "agent"))
  );
}

function readAssignment(fields: Field[]): Pick<Contract, "agent" | "model"> {
  const assignment: Pick<Contract, "agent" | "model"> = {};
  const agent = wordOf(fields, "agent");
  const model = wordOf(fields, "model");
  if (/^[\w-]+$/.test(agent) && !PERSON.test(agent)) assignment.agent = agent.toLowerCase();
  if (namesLanguageModel(model)) assignment.model = model;
  return assignment;
}

/** "Model: User" names a data model, and "Model: user.py" its file. */
function namesLanguageModel(name: string): boolean {
  const isOneName = /^[\w./:@[\]-]+$/.test(name) && !/\.[a-z]+$/.test(name);
  return isOneName && (/^[a-z]|\d/.test(name) || /^(?:opus|sonnet|haiku)$/i.test(name));
}

/** The acceptance entries that say more than "run this". */
function findCriteria(fields: Field[], mentions: Mention[]): string[] {
  const commandLines = new Set(mentions.filter(({ role }) => role === "check").map(({ line }) => line));
  const entries = fields.filter((field) => field.kind === "acceptance").flatMap(entriesOf);
  const saysMore = (text: string): boolean =>
    text.includes("`") &&
    /\p{L}/u.test(
      withoutCode(text).replace(/\b(?:run|and|then|must|should|pass(?:es)?|succeeds|exits)\b/gi, ""),
    );
  return entries
    .filter(({ text, line }) => !commandLines.has(line.number) || saysMore(text))
    .map(({ text }) => text);
}
