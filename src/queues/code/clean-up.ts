import { runLockFile } from "../../config/places.ts";
import { InputError } from "../../core/errors.ts";
import { runBranchOf } from "../../engine/run-names.ts";
import type { Operator } from "../../gates/operator.ts";
import { findCheckout, findGitOperation } from "../../git/checkouts.ts";
import { tryLock } from "../../journal/lock.ts";
import { readBytesIfPresent } from "../../process/files.ts";
import { flagsFor, hasEnded, type QueueTask } from "../queue-task.ts";
import { findQueueTask } from "../store/queue-queries.ts";
import { type CodeTask, type Desk, findDelta, isExported, readCodeTask, reviewFileOf } from "./code-task.ts";
import { findMismatch } from "./patch-file.ts";
import { recordCodeEvent } from "./review-store.ts";
import { listTaskRefs } from "./task-refs.ts";

interface Cleanup {
  removed: string[];
  /** Refs with work that the patch does not hold: earlier attempts, or someone's own commits. */
  kept: string[];
  patch: string;
}

/** Deletes the refs whose work the task's exported patch holds. The patch and the evidence stay. */
export async function cleanUp(desk: Desk, operator: Operator, { id, run = id }: QueueTask): Promise<Cleanup> {
  const { journal, places, repository } = desk;
  const lock = tryLock(runLockFile(places, run));
  if (lock === undefined)
    throw new InputError({ message: `Task ${id} is running.`, fix: "Wait for its tick to end." });
  try {
    const subject = readCodeTask(journal, findQueueTask(journal, id));
    await refuseIfInUse(desk, subject.task, runBranchOf(run));
    const patch = await requireVerifiedPatch(desk, subject);

    const { base, commit } = await findDelta(repository, subject);
    const covered = [base, commit, subject.record?.work?.commit];
    const refs = await listTaskRefs(repository, subject.task);
    const spent = refs.filter((ref) => covered.includes(ref.commit));
    if (spent.length > 0 || subject.review.cleanup !== "done") {
      const commits = Object.fromEntries(spent.map((each) => [each.ref, each.commit]));
      recordCodeEvent(journal, id, { type: "code.cleaning", refs: commits, operator: operator.fingerprint });
      // With their old values, so that git deletes none of them if one has moved since.
      const input = spent.map((each) => `delete ${each.ref} ${each.commit}\n`).join("");
      await repository.git.text(["update-ref", "--stdin"], { input });
      recordCodeEvent(journal, id, { type: "code.cleaned" });
    }
    const kept = refs.filter((ref) => !spent.includes(ref));
    return { removed: spent.map(({ ref }) => ref), kept: kept.map(({ ref }) => ref), patch };
  } finally {
    lock.release();
  }
}

async function refuseIfInUse({ journal, repository }: Desk, task: QueueTask, branch: string): Promise<void> {
  const revision = task.revisedBy === undefined ? undefined : findQueueTask(journal, task.revisedBy);
  const user = [task, revision].find((each) => each !== undefined && !hasEnded(each));
  if (user !== undefined) {
    const message = `Task ${user.id} is ${user.state}, and still needs this work.`;
    throw new InputError({ message, fix: "Let it end, or cancel it with `pawl queue cancel`." });
  }
  if ((await findCheckout(repository, branch)) ?? findGitOperation(repository, branch)) {
    throw new InputError({
      message: `The branch ${branch} is checked out.`,
      fix: "Switch to another branch there.",
    });
  }
}

async function requireVerifiedPatch({ places, repository }: Desk, subject: CodeTask): Promise<string> {
  const { id } = subject.task;
  const delta = await findDelta(repository, subject);
  const file = reviewFileOf(places, subject.task, "change.patch");
  const patch = isExported(subject) ? readBytesIfPresent(file) : undefined;
  const mismatch =
    patch === undefined ? "none is exported" : await findMismatch(repository.git, patch, delta);
  if (mismatch === undefined) return file;
  throw new InputError({
    message: `The work of task ${id} has no verified patch: ${mismatch}.`,
    fix: `Run \`pawl code worktree-export ${flagsFor(subject.task)}\` first.`,
  });
}
