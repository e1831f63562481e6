import { describeCheck } from "../core/contract.ts";
import { formatDuration } from "../core/duration.ts";
import type { Evidence } from "../core/evidence.ts";
import { fenced } from "../core/markdown.ts";
import { shortCommit } from "../core/names.ts";
import { oneLine } from "../core/text.ts";
import { findRun, listTasks } from "../engine/store/run-queries.ts";
import type { Journal } from "../journal/journal.ts";
import { readRecords } from "../journal/read-records.ts";

const MOST_ROWS = 100;

/** The last result of each check on one tree of a run. */
export function listEvidence(journal: Journal, run: string, tree: string): Evidence[] {
  const query = `SELECT data -> 'evidence' FROM events
                 WHERE stream = ? AND type = 'check.ran' AND data ->> '$.evidence.tree' = ? ORDER BY seq`;
  const onTree = readRecords<Evidence>(journal, query, run, tree);
  return [...new Map(onTree.map((each) => [describeCheck(each.check), each])).values()];
}

/** In Markdown. Titles and commands are fenced, so that none mentions a person or closes an issue. */
export function describeEvidence(journal: Journal, run: string, evidence: Evidence[]): string {
  const { droppedChecks } = findRun(journal, run);
  const tasks = listTasks(journal, run).map(({ id, title, commit, isUnverified }) => {
    const note = isUnverified ? " (unverified)" : "";
    return `${commit === undefined ? "no change" : shortCommit(commit)}  ${id}: ${oneLine(title)}${note}`;
  });
  const checks = evidence.map(
    ({ check, verdict, durationMs }) =>
      `${verdict}  ${oneLine(describeCheck(check), 300)}  (${formatDuration(durationMs)})`,
  );
  const parts = [
    `Tasks of run \`${run}\`:\n\n${fencedRows(tasks)}`,
    evidence[0] === undefined
      ? "**Unverified:** no check ran on this work."
      : `Checks that Pawl ran on tree \`${evidence[0].tree}\`:\n\n${fencedRows(checks)}`,
    droppedChecks.length > 0 &&
      `Dropped by the operator, as they failed before this work:\n\n${fencedRows(droppedChecks)}`,
  ];
  return parts.filter(Boolean).join("\n\n");
}

function fencedRows(rows: string[]): string {
  const more = rows.length > MOST_ROWS ? [`and ${rows.length - MOST_ROWS} more`] : [];
  return fenced([...rows.slice(0, MOST_ROWS), ...more].join("\n"));
}
