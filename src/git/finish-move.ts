import { lstatSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type Checkout, findCheckout, findOverlap } from "./checkouts.ts";
import { Git } from "./git.ts";
import { changesOf, type Move, moveBranch } from "./move-branch.ts";
import { branchRef, resolveCommit } from "./refs.ts";
import type { Repository } from "./repository.ts";
import type { Change } from "./trees.ts";

// A lock file counts as the killed move's own only if it dates from about the moment that move began.
const LOCK_EARLIEST_MS = -100;
const LOCK_LATEST_MS = 5000;

/**
 * Completes a move that was killed halfway. Its paths were clean when it began, so a file that is now
 * missing, empty or already the new version is the move's doing. Any other edit is the user's, and stays.
 */
export async function finishMove(repository: Repository, move: Move, beganAt: number): Promise<void> {
  const checkout = await findCheckout(repository, move.branch);
  removeOwnLocks(repository, move, checkout, beganAt);
  if (checkout === undefined || (await resolveCommit(repository, branchRef(move.branch))) !== move.from)
    return;

  const changes = await changesOf(repository, move);
  const dirty = new Set(
    await findOverlap(
      checkout.folder,
      changes.map(({ path }) => path),
    ),
  );
  const touched = changes.filter(({ path }) => dirty.has(path));
  if (touched.length === 0) return;

  const git = new Git(checkout.folder).with(["--literal-pathspecs"]);
  for (const change of touched) {
    if (!(await isOwnDoing(git, checkout, change))) return;
  }
  for (const { path, after } of touched) {
    if (after === undefined) await git.text(["update-index", "--force-remove", "--", path]);
    else await git.text(["restore", "--source", move.to, "--staged", "--worktree", "--", path]);
  }
  await moveBranch(repository, move, checkout);
}

async function isOwnDoing(git: Git, { folder }: Checkout, { path, after }: Change): Promise<boolean> {
  const file = lstatSync(join(folder, path), { throwIfNoEntry: false });
  if (file === undefined) return true;
  if (after === undefined) return false;
  if (file.size === 0 || file.isSymbolicLink()) return true;
  return file.isFile() && (await git.line(["hash-object", "--", path])) === after.id;
}

function removeOwnLocks(
  { commonDir }: Repository,
  move: Move,
  checkout: Checkout | undefined,
  beganAt: number,
): void {
  const inCheckout = checkout
    ? ["index", "HEAD", "ORIG_HEAD"].map((name) => join(checkout.gitDir, name))
    : [];
  for (const locked of [join(commonDir, branchRef(move.branch)), ...inCheckout]) {
    const lock = lstatSync(`${locked}.lock`, { throwIfNoEntry: false });
    const delayMs = (lock?.mtimeMs ?? Number.NaN) - beganAt;
    if (delayMs >= LOCK_EARLIEST_MS && delayMs <= LOCK_LATEST_MS) rmSync(`${locked}.lock`);
  }
}
