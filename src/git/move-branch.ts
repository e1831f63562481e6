import { listSome, oneLine } from "../core/text.ts";
import { type Checkout, findCheckout, findGitOperation, findOverlap } from "./checkouts.ts";
import { emptyTree } from "./commits.ts";
import { asConfigArgs, Git } from "./git.ts";
import { branchRef, currentBranch, resolveCommit } from "./refs.ts";
import type { Repository } from "./repository.ts";
import { type Change, diffTrees } from "./trees.ts";

export interface Move {
  branch: string;
  /** Absent when the branch does not exist yet. */
  from?: string;
  to: string;
}

/** What keeps a branch from moving now. */
export interface Obstacle {
  reason: string;
  fix: string;
}

const REFLOG_ACTION = "pawl: land";

export async function changesOf(repository: Repository, { from, to }: Move): Promise<Change[]> {
  return diffTrees(repository, from ?? (await emptyTree(repository)), to);
}

/** Finds where the branch is checked out, and whether moving it would disturb the user. */
export async function inspectMove(
  repository: Repository,
  move: Move,
): Promise<{ checkout?: Checkout; obstacle?: Obstacle }> {
  const checkout = await findCheckout(repository, move.branch);
  const operation = findGitOperation(repository, move.branch, checkout);
  if (operation !== undefined) {
    const reason = `a ${operation} is under way on ${move.branch}`;
    return { obstacle: { reason, fix: `Finish or abort the ${operation}` } };
  }
  if (checkout === undefined) return {};

  const paths = (await changesOf(repository, move)).map(({ path }) => path);
  const overlap = await findOverlap(checkout.folder, paths);
  if (overlap.length === 0) return { checkout };
  const reason = `your own changes to ${listSome(overlap)} are in the way`;
  return { obstacle: { reason, fix: "Commit, stash or move those files" } };
}

/** Moves the branch only if it is still at `from`, along with its checkout if it has one. */
export async function moveBranch(
  repository: Repository,
  move: Move,
  checkout?: Checkout,
): Promise<Obstacle | undefined> {
  const { branch, from = "", to } = move;
  const env = { ...repository.fallbackIdentity, GIT_REFLOG_ACTION: REFLOG_ACTION };
  if (checkout === undefined) {
    const result = await repository.git.attempt(
      ["update-ref", "-m", REFLOG_ACTION, branchRef(branch), to, from],
      { env },
    );
    return result.exitCode === 0 ? undefined : refusedByGit(result.stderr);
  }

  // `update-ref` would leave phantom changes here. `merge` moves whatever HEAD names, so confirm HEAD around it.
  const git = new Git(checkout.folder).with(asConfigArgs([`branch.${branch}.mergeOptions=`]));
  const isAt = async (commit: string | undefined): Promise<boolean> =>
    (await currentBranch({ git })) === branch &&
    (await resolveCommit(repository, branchRef(branch))) === commit;
  const changed = { reason: `${branch} changed while Pawl was moving it`, fix: "Look at `git reflog`" };

  if (!(await isAt(move.from))) return changed;
  const flags = [
    "--ff-only",
    "--no-autostash",
    "--no-overwrite-ignore",
    "--no-verify-signatures",
    "--no-stat",
    "--quiet",
  ];
  const result = await git.attempt(["merge", ...flags, to], { env });
  if (result.exitCode !== 0) return refusedByGit(result.stderr);
  return (await isAt(to)) ? undefined : changed;
}

function refusedByGit(stderr: string): Obstacle {
  const lock = /'([^']+\.lock)': File exists/.exec(stderr)?.[1];
  if (lock !== undefined) {
    return {
      reason: `git's lock file ${lock} exists`,
      fix: "If no git command is running, delete that file",
    };
  }
  return { reason: `git refused: ${oneLine(stderr, 300)}`, fix: "Clear what git names" };
}
