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

function describeStray(line: Line): string | undefined {
  if (readBox(line)?.ticked === false) return "checkbox";
  const isCheck = readFields(line).some(({ kind, value }) => kind === "acceptance" && value.startsWith("`"));
  return isCheck ? "check" : undefined;
}
