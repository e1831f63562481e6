import { randomUUID } from "node:crypto";
import { chmod, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { InputError } from "../core/errors.ts";
import { withDistinctDigests } from "./graph/build-plan.ts";
import { loadPlanText } from "./load-plan-text.ts";
import { readDialect } from "./read-dialect.ts";
import type { Edit, ReadContext } from "./reading.ts";

/**
 * Marks tasks as done in the plan's own dialect, changing no other byte. The file is read afresh and tasks
 * are found by digest, so a renumbered one is ticked and a reworded one is not. Returns the ids, as given,
 * of those that it ticked.
 */
export async function tickPlan(file: string, tasks: { id: string; digest: string }[]): Promise<string[]> {
  const text = loadPlanText(file, file);
  const context: ReadContext = { name: file, problems: [], warnings: [] };
  const reading = await readDialect(text, context);
  if (reading.tasks.length === 0)
    throw new InputError(context.problems.map((problem) => ({ ...problem, file })));

  const idByDigest = new Map(tasks.map(({ id, digest }) => [digest, id]));
  const ticked = withDistinctDigests(reading.tasks).filter(
    (task) => !task.done && idByDigest.has(task.digest),
  );
  if (ticked.length === 0) return [];

  const newlyDone = new Set(ticked.map((task) => task.id));
  const open = new Set(
    reading.tasks.filter(({ id, done }) => !done && !newlyDone.has(id)).map(({ id }) => id),
  );
  const completed = reading.parents.filter(
    ({ leaves }) => leaves.some((id) => newlyDone.has(id)) && !leaves.some((id) => open.has(id)),
  );
  const edits = [...ticked, ...completed].flatMap((entry) => entry.ticks);
  await replaceFile(file, applyEdits(text, edits));
  return ticked.flatMap((task) => idByDigest.get(task.digest) ?? []);
}

function applyEdits(text: string, edits: Edit[]): string {
  const parts: string[] = [];
  let position = 0;
  for (const edit of edits.toSorted((one, other) => one.start - other.start)) {
    parts.push(text.slice(position, edit.start), edit.text);
    position = edit.end;
  }
  return parts.join("") + text.slice(position);
}

/** Renames onto the link's target, so that a symlink stays one and no reader sees half a plan. */
async function replaceFile(file: string, text: string): Promise<void> {
  const target = await realpath(file);
  const { mode } = await stat(target);
  const draft = `${target}.${randomUUID()}.tmp`;
  try {
    await writeFile(draft, text, { mode, flush: true });
    // The umask has narrowed the mode.
    await chmod(draft, mode);
    await rename(draft, target);
  } finally {
    await rm(draft, { force: true });
  }
}
