import type { PlanWarning } from "../plan.ts";
import { readFields } from "./fields.ts";
import { type Line, readBox } from "./lines.ts";

/** What looks like work but belongs to no task, once for each section, so that none is dropped silently. */
export function warnOfStrays(rest: Line[]): PlanWarning[] {
  const warnings: PlanWarning[] = [];
  let warned = false;
  for (const line of rest.filter(({ kind }) => kind === "prose")) {
    const isHeading = line.text.startsWith("#");
    if (isHeading) warned = false;
    const stray = warned || isHeading ? undefined : describeStray(line);
    if (stray === undefined) continue;
    warnings.push({ line: line.number, message: `This ${stray} is in no task, so it does not run.` });
    warned = true;
  }
  return warnings;
}

const WIDE_ID = /^\s*(?:#+ (?:task|step) |[-*+] \[.?\]\*? )[\w.* ]{0,12}[０-９［]/i;

/** The task's own words are never folded, so an id or a tag that is typed so reads as a part of its title. */
export function warnOfWideIds(lines: Line[]): PlanWarning[] {
  const line = lines.find(({ kind, text }) => kind === "prose" && WIDE_ID.test(text));
  const message = "Full-width digits and brackets are not read as a task's id or tag. Type plain ones.";
  return line === undefined ? [] : [{ line: line.number, message }];
}

function describeStray(line: Line): string | undefined {
  if (readBox(line)?.ticked === false) return "checkbox";
  const isCheck = readFields(line).some(({ kind, value }) => kind === "acceptance" && value.startsWith("`"));
  return isCheck ? "check" : undefined;
}
