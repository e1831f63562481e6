import { join } from "node:path";
import type { Places } from "../../config/places.ts";
import { InputError } from "../../core/errors.ts";
import type { TaskRecord } from "../../engine/state/task-record.ts";
import { readTask } from "../../engine/store/run-queries.ts";
import { resolveCommit, treeOf } from "../../git/refs.ts";
import type { Repository } from "../../git/repository.ts";
import type { Journal } from "../../journal/journal.ts";
import type { QueueTask } from "../queue-task.ts";
import { type CodeReview, type Delta, readReview } from "./review-store.ts";

/** What the review flow works with. */
export interface Desk {
  journal: Journal;
  places: Places;
  repository: Repository;
}

/** A queue task, with what its run and the review flow know of it. */
export interface CodeTask {
  task: QueueTask;
  /** Absent before its first tick. */
  record?: TaskRecord;
  review: CodeReview;
}

export function readCodeTask(journal: Journal, task: QueueTask): CodeTask {
  const record = task.run === undefined ? undefined : readTask(journal, task.run, task.id);
  return { task, record, review: readReview(journal, task.id) };
}

/** The commit that was integrated or, for work that did not get so far, its latest snapshot. */
export function commitOf({ record }: CodeTask): string | undefined {
  return record?.commit ?? record?.work?.commit;
}

export function isExported(subject: CodeTask): boolean {
  const { exported } = subject.review;
  return exported !== undefined && exported.delta.commit === commitOf(subject);
}

export async function findDelta(repository: Repository, subject: CodeTask): Promise<Delta> {
  const { task, review } = subject;
  if (review.exported !== undefined && isExported(subject)) return review.exported.delta;

  const commit = commitOf(subject);
  if (commit === undefined) {
    const message = `Task ${task.id} has no saved work yet.`;
    throw new InputError({
      message,
      fix: `Run \`pawl queue status --queue ${task.queue}\` to see where it stands.`,
    });
  }
  const base = await resolveCommit(repository, `${commit}^`);
  if (base === undefined) {
    const message = `Git no longer has the commit ${commit} of task ${task.id}.`;
    throw new InputError({
      message,
      fix: "Restore it from a backup of the repository, or add the task again.",
    });
  }
  return { commit, base, tree: await treeOf(repository, commit) };
}

export type ReviewFile = "change.patch" | "manifest.json" | "apply_plan.json" | "review.md" | "closeout.json";

export function reviewFileOf({ state }: Places, { id }: Pick<QueueTask, "id">, name: ReviewFile): string {
  return join(state, "patches", id, name);
}
