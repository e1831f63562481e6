import { formatDuration } from "../../core/duration.ts";
import { count, indent, oneLine } from "../../core/text.ts";
import type { CharterView, DiffView, DutyView, ProblemView } from "../../operations/views/charter-view.ts";
import type { FixView } from "../../operations/windows/edit-charter.ts";
import { table } from "./table.ts";

const FIX_NAMES = { rewrite: "Rewrite:", bind: "Bind:", informative: "Not a duty:" };

export function renderCheck(view: CharterView): string {
  const rows = view.duties.flatMap((duty) => [
    [duty.id, placeOf(duty), weightOf(duty), oneLine(duty.statement, 100)],
    ...duty.resolutions.map((resolution) => ["", "", "", `  ${resolution}`]),
  ]);
  return joinParts([table(rows), renderNonDuties(view), ...renderEnding(view)]);
}

export function renderExplanation(view: CharterView): string {
  const { title, lengthMs, sources, duties, challengeFacts } = view;
  return joinParts([
    `${title}: a window of ${formatDuration(lengthMs)}, from ${sources.map(({ file }) => file).join(" and ")}`,
    ...duties.map(explainDuty),
    renderNonDuties(view),
    renderSection(
      "Challenge facts:",
      challengeFacts.map(({ name, value }) => [name, value]),
    ),
    ...renderEnding(view),
  ]);
}

/** Goes to stderr, so that stdout is only the patch. */
export function summariseFixes({ applied, problems, written }: FixView): string {
  if (applied.length === 0 && problems.length === 0) return "The charter has no problem to fix.";
  const done = `${count(applied.length, "problem")} ${written ? "fixed" : "would be fixed"}, and ${problems.length} left.`;
  return applied.length === 0 || written ? done : `${done} Read the patch, then add --write.`;
}

function explainDuty(duty: DutyView): string {
  const rows = [
    ["Means:", duty.meaning],
    ...duty.resolutions.map((resolution) => ["Where:", resolution]),
    ["Proof:", `${duty.requiredEvidence}, with ${formatDuration(duty.graceMs)} of grace`],
    ["If unmet:", duty.failureAction],
  ];
  return `${placeOf(duty)}  ${duty.statement}\n${indent(table([["Duty:", `${duty.id} (${duty.form}, ${weightOf(duty)})`], ...rows]), "  ")}`;
}

function renderNonDuties({ informative, prose }: CharterView): string {
  const rows = [...informative, ...prose.map((each) => ({ ...each, reason: "It reads as prose." }))]
    .sort((a, b) => a.file.localeCompare(b.file) || a.start - b.start)
    .map((each) => [placeOf(each), `${oneLine(each.statement, 70)} (${each.reason})`]);
  return renderSection("Not duties:", rows);
}

function renderEnding({ duties, problems, diff }: CharterView): string[] {
  const tally = duties.length === 1 ? "1 duty" : `${duties.length} duties`;
  const verdict =
    problems.length === 0
      ? `${tally}, and no problems.`
      : `${tally}, and ${count(problems.length, "problem")}. Paste a fix in place of each, or run \`pawl window fix\`.`;
  return [diff === undefined ? "" : renderDiff(diff), ...problems.map(renderProblem), verdict];
}

function renderProblem({ file, line, column, code, message, excerpt, fixes }: ProblemView): string {
  const rows = fixes.map(({ kind, text }) => [FIX_NAMES[kind], text.trim()]);
  const found = excerpt === "" ? [] : [["Found:", excerpt]];
  return `${file}:${line}:${column}: ${code}: ${message}\n${indent(table([...found, ...rows]), "  ")}`;
}

function renderDiff({ added, changed, removed, weakened }: DiffView): string {
  const rows = [
    ...added.map(({ id, meaning }) => ["added", id, meaning]),
    ...changed.map(({ before, after }) => ["changed", before.id, after.meaning]),
    ...removed.map(({ id, meaning }) => ["removed", id, meaning]),
    ...weakened.map(({ id = "window", reason }) => ["weakened", id, reason]),
  ];
  return renderSection("Changes:", rows) || "No duty has changed.";
}

function renderSection(title: string, rows: string[][]): string {
  return rows.length === 0 ? "" : `${title}\n${indent(table(rows), "  ")}`;
}

function placeOf({ file, line }: { file: string; line: number }): string {
  return `${file}:${line}`;
}

function weightOf({ core, label }: DutyView): string {
  return [core ? "core" : "waivable", label].filter(Boolean).join(", ");
}

function joinParts(parts: string[]): string {
  return parts.filter((part) => part !== "").join("\n\n");
}
