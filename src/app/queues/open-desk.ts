import { resolve } from "node:path";
import * as z from "zod";
import { queueNameSchema } from "../../config/queue-schema.ts";
import { InputError } from "../../core/errors.ts";
import { openRepository } from "../../git/repository.ts";
import { readBytesIfPresent } from "../../process/files.ts";
import { type CodeTask, type Desk, readCodeTask } from "../../queues/code/code-task.ts";
import { readOrExportPatch } from "../../queues/code/export-patch.ts";
import { readTaskOfPatch } from "../../queues/code/patch-file.ts";
import { findQueueTask } from "../../queues/store/queue-queries.ts";
import type { Session } from "../session.ts";

export const taskChoice = z.object({ queue: queueNameSchema.optional(), taskId: z.string() });

export const patchChoice = taskChoice.extend({ patch: z.string() }).partial();

interface OpenedTask {
  desk: Desk;
  subject: CodeTask;
}

export async function openTask(
  session: Session,
  { queue, taskId }: z.output<typeof taskChoice>,
): Promise<OpenedTask> {
  const { journal, places } = session;
  const subject = readCodeTask(journal, findQueueTask(journal, taskId, queue));
  return { desk: { journal, places, repository: await openRepository(session.place) }, subject };
}

/** The patch is read once, here, so that what is verified is what is applied. */
export async function openPatch(
  session: Session,
  { queue, taskId, patch: file }: z.output<typeof patchChoice>,
): Promise<OpenedTask & { patch?: Buffer }> {
  if (file === undefined) {
    if (taskId === undefined)
      throw new InputError({ message: "No patch is named.", fix: "Pass --patch FILE or --task-id ID." });
    const { desk, subject } = await openTask(session, { queue, taskId });
    const patch = await readOrExportPatch(desk, subject);
    return { desk, subject: readCodeTask(desk.journal, subject.task), patch };
  }

  const patch = readBytesIfPresent(resolve(session.folder, file));
  const id = patch && (taskId ?? readTaskOfPatch(patch));
  if (id === undefined) {
    const message = patch === undefined ? "There is no such file." : "This patch names no task of Pawl's.";
    throw new InputError({ file, message, fix: "Use the file that `pawl code worktree-export` writes." });
  }
  return { ...(await openTask(session, { queue, taskId: id })), patch };
}
