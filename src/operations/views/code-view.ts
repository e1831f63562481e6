import * as z from "zod";
import type { Places } from "../../config/places.ts";
import { runBranchOf } from "../../engine/run-names.ts";
import { FILE_CHANGES } from "../../queues/code/changed-files.ts";
import { type CodeTask, commitOf, isExported, reviewFileOf } from "../../queues/code/code-task.ts";
import { nextStepOf, STAGES, stageOf } from "../../queues/code/readiness.ts";

export const changedFileView = z.object({
  path: z.string(),
  change: z.enum(FILE_CHANGES),
  from: z.string().optional(),
  mode: z.string().optional(),
  isBinary: z.boolean(),
  insertions: z.number(),
  deletions: z.number(),
});

export const codeTaskView = z.object({
  id: z.string(),
  queue: z.string(),
  title: z.string(),
  /** Its judgement or, while it has none, its state. */
  outcome: z.string(),
  stage: z.enum(STAGES),
  /** The checks that did not pass. */
  unmet: z.array(z.string()),
  isUnverified: z.boolean(),
  commit: z.string().optional(),
  branch: z.string().optional(),
  patch: z.string().optional(),
  isCleaned: z.boolean(),
  next: z.string().optional(),
});

export type CodeTaskView = z.output<typeof codeTaskView>;

export function viewCodeTask(places: Places, subject: CodeTask): CodeTaskView {
  const { task, record, review } = subject;
  const { id, queue, title, judgement, state, run } = task;
  const isCleaned = review.cleanup === "done";
  const isHeld = run !== undefined && record?.state === "integrated" && !isCleaned;
  return {
    id,
    queue,
    title,
    outcome: judgement?.outcome ?? state,
    stage: stageOf(subject),
    unmet: judgement?.unmet ?? [],
    isUnverified: record?.isUnverified ?? false,
    commit: commitOf(subject),
    branch: isHeld ? runBranchOf(run) : undefined,
    patch: isExported(subject) ? reviewFileOf(places, task, "change.patch") : undefined,
    isCleaned,
    next: nextStepOf(subject),
  };
}
