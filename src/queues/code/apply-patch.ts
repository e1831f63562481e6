import { landingLockFile } from "../../config/places.ts";
import { messageOf } from "../../core/errors.ts";
import { count, oneLine } from "../../core/text.ts";
import type { Operator } from "../../gates/operator.ts";
import { currentBranch } from "../../git/refs.ts";
import type { Repository } from "../../git/repository.ts";
import type { Change } from "../../git/trees.ts";
import { withLock } from "../../journal/lock.ts";
import { findQueueTask } from "../store/queue-queries.ts";
import { type Desk, readCodeTask } from "./code-task.ts";
import { type ApplyPlan, planApply } from "./plan-apply.ts";
import { recordCodeEvent } from "./review-store.ts";
import { checkOutPaths, holds } from "./touched-paths.ts";

/** Writes a task's patch into the checkout's files, if its plan is ready. It stages and commits nothing. */
export async function applyPatch(
  desk: Desk,
  operator: Operator,
  id: string,
  patch: Buffer | undefined,
): Promise<ApplyPlan> {
  const { journal, places, repository } = desk;
  // A run that lands on this branch writes to the same files.
  const lock = landingLockFile(places, (await currentBranch(repository)) ?? "HEAD");
  return withLock(lock, async () => {
    const plan = await planApply(repository, readCodeTask(journal, findQueueTask(journal, id)), patch);
    if (plan.steps === undefined) return plan;

    const { application, changes } = plan.steps;
    recordCodeEvent(journal, id, { type: "code.applying", application, operator: operator.fingerprint });
    try {
      const paths = changes.map(({ path, after }) => ({ path, isInTree: after !== undefined }));
      await checkOutPaths(repository, application.tree, paths);
    } catch (fault) {
      const reason = oneLine(messageOf(fault), 400);
      await undo(repository, application.head, changes).catch((second: unknown) => {
        throw new Error(`The patch is only partly applied: ${reason}. Fix that, then apply it again.`, {
          cause: second,
        });
      });
      recordCodeEvent(journal, id, { type: "code.undone", reason });
      throw new Error(`Nothing was applied: ${reason}`);
    }
    recordCodeEvent(journal, id, { type: "code.applied", application });
    return { ...plan, summary: `Changed ${count(changes.length, "path")}. Nothing is staged or committed.` };
  });
}

/** The touched paths were as in HEAD when the apply began. */
async function undo(repository: Repository, head: string, changes: Change[]): Promise<void> {
  const paths: { path: string; isInTree: boolean }[] = [];
  for (const { path, before, after } of changes) {
    const isIntact = before?.mode === after?.mode && (await holds(repository, path, before));
    if (!isIntact) paths.push({ path, isInTree: before !== undefined });
  }
  await checkOutPaths(repository, head, paths);
}
