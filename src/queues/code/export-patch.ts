import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { sha256 } from "../../core/digest.ts";
import { readBytesIfPresent, replaceFile } from "../../process/files.ts";
import { type ChangedFile, listChangedFiles } from "./changed-files.ts";
import { type CodeTask, type Desk, findDelta, isExported, reviewFileOf } from "./code-task.ts";
import { findMismatch, makePatch, patchTree } from "./patch-file.ts";
import { findObjection } from "./readiness.ts";
import { type Delta, recordCodeEvent } from "./review-store.ts";

export interface Manifest extends Delta {
  queue: string;
  task: string;
  patch: string;
  /** The patch's SHA-256. */
  digest: string;
  files: ChangedFile[];
}

/** Writes the task's patch and manifest, once the patch is seen to give the task's tree. */
export async function exportPatch(desk: Desk, subject: CodeTask): Promise<Manifest> {
  const { journal, places, repository } = desk;
  const { task, review } = subject;
  const delta = await restoreDelta(desk, subject);
  const patch = await makePatch(repository.git, task.id, delta);
  const mismatch = await findMismatch(repository.git, patch, delta);
  if (mismatch !== undefined) throw new Error(`Git made a patch of task ${task.id}, but ${mismatch}.`);

  const file = reviewFileOf(places, task, "change.patch");
  const digest = sha256(patch);
  const files = await listChangedFiles(repository.git, delta);
  const manifest = { queue: task.queue, task: task.id, ...delta, patch: file, digest, files };
  saveReviewFile(file, patch);
  saveReviewFile(reviewFileOf(places, task, "manifest.json"), manifest);
  if (!isExported(subject) || review.exported?.digest !== digest) {
    recordCodeEvent(journal, task.id, { type: "code.exported", delta, digest });
  }
  return manifest;
}

/** The task's patch. One that is missing is exported, if the work may be applied and git still holds it. */
export async function readOrExportPatch(desk: Desk, subject: CodeTask): Promise<Buffer | undefined> {
  const file = reviewFileOf(desk.places, subject.task, "change.patch");
  const patch = isExported(subject) ? readBytesIfPresent(file) : undefined;
  if (patch !== undefined || subject.review.cleanup || findObjection(subject) !== undefined) return patch;
  await exportPatch(desk, subject);
  return readBytesIfPresent(file);
}

/** The task's delta, with its tree in git. After a cleanup git may have pruned that, and the patch brings it back. */
export async function restoreDelta({ places, repository }: Desk, subject: CodeTask): Promise<Delta> {
  const delta = await findDelta(repository, subject);
  const patch =
    subject.review.cleanup && readBytesIfPresent(reviewFileOf(places, subject.task, "change.patch"));
  if (patch !== undefined) await patchTree(repository.git, delta.base, patch);
  return delta;
}

/** Whole or not at all, and flushed: after a cleanup, the patch is the only copy of the work. */
export function saveReviewFile(file: string, content: Buffer | string | object): void {
  const isRaw = Buffer.isBuffer(content) || typeof content === "string";
  mkdirSync(dirname(file), { recursive: true });
  replaceFile(file, isRaw ? content : `${JSON.stringify(content, undefined, 2)}\n`, { flush: true });
}
