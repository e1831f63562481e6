import { InputError } from "../../core/errors.ts";
import type { Journal } from "../../journal/journal.ts";
import { readRecords } from "../../journal/read-records.ts";
import type { ProviderState, RunRecord } from "../state/run-record.ts";
import type { SavedRun } from "../state/run-state.ts";
import type { TaskRecord } from "../state/task-record.ts";

export function readRun(journal: Journal, id: string): RunRecord | undefined {
  return readRecords<RunRecord>(journal, "SELECT record FROM runs WHERE id = ?", id)[0];
}

/** Newest first. */
export function listRuns(journal: Journal, limit = -1): RunRecord[] {
  return readRecords(journal, "SELECT record FROM runs ORDER BY started DESC LIMIT ?", limit);
}

/** By id, by the start of an id, or by source; the newest match. With no name, the newest run. */
export function findRun(journal: Journal, name = ""): RunRecord {
  const query = `SELECT record FROM runs WHERE instr(id, @name) = 1 OR record ->> 'source' = @name
                 ORDER BY id = @name DESC, started DESC LIMIT 1`;
  const [run] = readRecords<RunRecord>(journal, query, { name });
  if (run !== undefined) return run;
  throw new InputError(
    name === ""
      ? { message: "There is no run in this repository yet.", fix: "Start one with `pawl run PLAN`." }
      : { message: `There is no run "${name}".`, fix: "Run `pawl status --all` for their ids." },
    "not-found",
  );
}

export function readLatestRunOf(journal: Journal, source: string): RunRecord | undefined {
  const query = "SELECT record FROM runs WHERE record ->> 'source' = ? ORDER BY started DESC LIMIT 1";
  return readRecords<RunRecord>(journal, query, source)[0];
}

/** The named run, or else the newest that has this task. */
export function findRunOfTask(journal: Journal, task: string, name?: string): RunRecord {
  const query =
    "SELECT run FROM runs CROSS JOIN tasks ON run = runs.id WHERE tasks.id = ? ORDER BY started DESC";
  return findRun(journal, name ?? (journal.sql(query).pluck().get(task) as string | undefined));
}

/** Those that are unfinished or have ended since then, the latest to end first. */
export function listRecentRuns(journal: Journal, since: number): RunRecord[] {
  const query = `SELECT record FROM runs
                 WHERE coalesce(record ->> 'endedAt', @since) >= @since
                 OR record ->> '$.ending.outcome' IN ('waiting', 'interrupted')
                 ORDER BY record ->> 'endedAt' DESC NULLS FIRST, started DESC`;
  return readRecords(journal, query, { since });
}

export function countTasks(journal: Journal, run: string): Record<string, number> {
  const query = "SELECT record ->> 'state', count(*) FROM tasks WHERE run = ? GROUP BY 1";
  return Object.fromEntries(journal.sql(query).raw().all(run) as [string, number][]);
}

export function readTask(journal: Journal, run: string, id: string): TaskRecord | undefined {
  return readRecords<TaskRecord>(journal, "SELECT record FROM tasks WHERE run = ? AND id = ?", run, id)[0];
}

export function findTask(journal: Journal, run: string, id: string): TaskRecord {
  const task = readTask(journal, run, id);
  if (task !== undefined) return task;
  throw new InputError(
    {
      message: `Run ${run} has no task "${id}".`,
      fix: `Run \`pawl status ${run}\` for its tasks.`,
    },
    "not-found",
  );
}

export function listTasks(journal: Journal, run: string): TaskRecord[] {
  return readRecords(journal, "SELECT record FROM tasks WHERE run = ? ORDER BY position", run);
}

/** The ids of those that have started and not ended, or whose agent is still being stopped. */
export function listTasksUnderWay(journal: Journal, run: string): string[] {
  const query = `SELECT id FROM tasks WHERE run = ? AND (record ->> 'isAttemptOpen'
                 OR (record ->> 'startedAt' NOTNULL AND record ->> 'endedAt' ISNULL))`;
  return journal.sql(query).pluck().all(run) as string[];
}

export function loadRun(journal: Journal, id: string): SavedRun | undefined {
  const run = readRun(journal, id);
  return run && { run, tasks: listTasks(journal, id) };
}

export function listPasses(journal: Journal, run: string): string[] {
  return journal.sql("SELECT key FROM passes WHERE run = ?").pluck().all(run) as string[];
}

/** Limits outlast a restart, and hold for every run. */
export function listParkedProviders(journal: Journal, now: number): Record<string, ProviderState> {
  const query = "SELECT name, until AS parkedUntil, strikes FROM providers WHERE until > ?";
  const rows = journal.sql(query).all(now) as (ProviderState & { name: string })[];
  return Object.fromEntries(rows.map(({ name, ...state }) => [name, state]));
}

/** What all runs have spent since local midnight. */
export function spentToday(journal: Journal, now: number): { date: string; spentUsd: number } {
  const midnight = new Date(now);
  midnight.setHours(0, 0, 0, 0);
  const total = journal.sql("SELECT total(usd) FROM spending WHERE at >= ?").pluck().get(midnight.getTime());
  return { date: midnight.toDateString(), spentUsd: Number(total) };
}
