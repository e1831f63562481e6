import { listSome } from "../../core/text.ts";
import { listUncommitted } from "../../git/checkouts.ts";
import { createCommit, replayCommit } from "../../git/commits.ts";
import { resolveCommit } from "../../git/refs.ts";
import type { Repository } from "../../git/repository.ts";
import { type Change, SUBMODULE_MODE } from "../../git/trees.ts";
import { type CodeTask, findDelta } from "./code-task.ts";
import { findMismatch } from "./patch-file.ts";
import { findObjection } from "./readiness.ts";
import type { Application } from "./review-store.ts";
import { findBlocker, findFile, holds, listTouched, readablePath } from "./touched-paths.ts";

export const APPLY_STATUSES = ["ready", "empty", "rejected", "dirty_affected_files"] as const;

export interface ApplyPlan {
  status: (typeof APPLY_STATUSES)[number];
  summary: string;
  /** The paths that the patch touches, and those of them on which the user has changes. */
  paths: string[];
  dirty: string[];
  /** HEAD is not the commit that the work was checked on. */
  hasBaseMoved: boolean;
  /** Only when it is ready. */
  steps?: { application: Application; changes: Change[] };
}

function withoutPaths(status: "empty" | "rejected", summary: string): ApplyPlan {
  return { status, summary, paths: [], dirty: [], hasBaseMoved: false };
}

/** The plan, where it does not depend on any patch. */
function planFromJudgement(subject: CodeTask): ApplyPlan | undefined {
  const { id, judgement } = subject.task;
  if (judgement?.outcome === "landed") return withoutPaths("empty", `Task ${id} has landed already.`);
  if (judgement?.outcome === "completed") return withoutPaths("empty", `Task ${id} has no change to apply.`);
  const objection = findObjection(subject);
  return objection === undefined ? undefined : withoutPaths("rejected", objection);
}

/** Says what applying a task's patch to the user's checkout would do. It changes no file, ref or index. */
export async function planApply(
  repository: Repository,
  subject: CodeTask,
  patch: Buffer | undefined,
): Promise<ApplyPlan> {
  const { id } = subject.task;
  const early = planFromJudgement(subject);
  if (early !== undefined) return early;

  if (patch === undefined) {
    return withoutPaths(
      "rejected",
      `Task ${id} has no exported patch. Run \`pawl code worktree-export --task-id ${id}\`.`,
    );
  }
  const delta = await findDelta(repository, subject);
  const mismatch = await findMismatch(repository.git, patch, delta);
  if (mismatch !== undefined) {
    return withoutPaths("rejected", `This is not the patch of task ${id}: ${mismatch}. Export it again.`);
  }
  const head = await resolveCommit(repository, "HEAD");
  if (head === undefined) return withoutPaths("rejected", "The current branch has no commit.");

  // Merged, as a patch that is applied by its context may go in at the wrong place, or a second time.
  const commit = await createCommit(repository, {
    tree: delta.tree,
    parent: delta.base,
    message: `Task ${id}`,
  });
  const { tree, isClean, conflicts } = await replayCommit(repository, { ...delta, commit }, head);
  const plan = isClean
    ? await planCheckout(repository, subject, { folder: repository.root, head, tree })
    : withoutPaths("rejected", `It conflicts with what was committed since, in ${listSome(conflicts)}.`);
  return { ...plan, hasBaseMoved: head !== delta.base };
}

async function planCheckout(
  repository: Repository,
  { review }: CodeTask,
  application: Application,
): Promise<ApplyPlan> {
  const changes = await listTouched(repository, application.head, application.tree);
  const paths = changes.map(({ path }) => readablePath(path));
  if (changes.length === 0) return withoutPaths("empty", "HEAD already has all of it.");
  if (changes.some(({ before, after }) => [before?.mode, after?.mode].includes(SUBMODULE_MODE))) {
    return withoutPaths(
      "rejected",
      "It changes a submodule, which a patch cannot carry. Merge the task's branch.",
    );
  }

  const isSame = (other?: Application): boolean =>
    other?.folder === application.folder && other.tree === application.tree;
  const plan = { paths, dirty: [], hasBaseMoved: false };
  if (isSame(review.applied) && !review.applying && (await isInPlace(repository, changes))) {
    return { ...plan, status: "empty", summary: "It is in the checkout already." };
  }
  const dirty = await findDirty(repository, changes, isSame(review.applying));
  if (dirty.length > 0) {
    const summary = `You have changes in ${listSome(dirty)}. Commit them or move them away first.`;
    return { ...plan, status: "dirty_affected_files", summary, dirty };
  }
  return {
    ...plan,
    status: "ready",
    summary: `It would change ${listSome(paths)}.`,
    steps: { application, changes },
  };
}

async function isInPlace(repository: Repository, changes: Change[]): Promise<boolean> {
  for (const { path, after } of changes) if (!(await holds(repository, path, after))) return false;
  return true;
}

/** When `resumes`, an apply of this very patch was cut short, and what it may have left is not the user's. */
async function findDirty(repository: Repository, changes: Change[], resumes: boolean): Promise<string[]> {
  const touched = new Set(changes.map(({ path }) => path));
  const dirty = new Set<string>();
  const leftovers = new Set<string>();
  for (const change of changes) {
    const { path, before } = change;
    const blocker = findBlocker(repository, path);
    if (blocker !== undefined && !touched.has(blocker)) dirty.add(readablePath(blocker));
    else if (resumes && (await isLeftover(repository, change))) leftovers.add(readablePath(path));
    else if (!(await holds(repository, path, before))) dirty.add(readablePath(path));
  }
  // Git adds what is staged, a changed mode, and the files inside a folder that a file is to replace.
  for (const { path, status } of await listUncommitted(repository.root, [...touched].map(readablePath))) {
    const isStaged = !" ?!".includes(status.charAt(0));
    if (isStaged || !leftovers.has(path)) dirty.add(path);
  }
  return [...dirty].sort();
}

async function isLeftover(repository: Repository, { path, after }: Change): Promise<boolean> {
  return (findFile(repository, path)?.size ?? 0) === 0 || holds(repository, path, after);
}
