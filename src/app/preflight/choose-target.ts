import { InputError, messageOf } from "../../core/errors.ts";
import { oneLine } from "../../core/text.ts";
import { findCheckout, findDetachedWork, gitDirOf } from "../../git/checkouts.ts";
import { createCommit, emptyTree } from "../../git/commits.ts";
import { branchRef, currentBranch } from "../../git/refs.ts";
import { OLDEST_GIT, type Repository, readGitVersion } from "../../git/repository.ts";

/** The branch that the user is on, also in the middle of a rebase or a bisect, which detach HEAD. */
export async function findUsersBranch(repository: Repository): Promise<string | undefined> {
  return (await currentBranch(repository)) ?? findDetachedWork(gitDirOf(repository.root))?.branch;
}

export async function chooseTarget(repository: Repository, onto: string | undefined): Promise<string> {
  const target = onto?.replace(/^refs\/heads\//, "") ?? (await findUsersBranch(repository));
  if (target === undefined) {
    throw new InputError({
      message: "HEAD is detached, so there is no branch to land on.",
      fix: "Check out a branch, or pass --onto BRANCH.",
    });
  }
  if (
    onto !== undefined &&
    (/^-|^HEAD$/.test(target) ||
      (await repository.git.ask(["check-ref-format", branchRef(target)])) === undefined)
  ) {
    throw new InputError({
      message: `"${target}" is not a valid branch name.`,
      fix: "Pass another with --onto.",
    });
  }
  return target;
}

/** Refuses what would otherwise fail only at the first landing, with the money already spent. Returns git's version. */
export async function confirmGit(repository: Repository): Promise<string> {
  const { version, isSupported } = await readGitVersion(repository.git);
  if (!isSupported)
    throw new InputError({
      message: `Git ${version} is too old.`,
      fix: `Install git ${OLDEST_GIT} or newer.`,
    });
  await confirmSigning(repository);
  return version;
}

/** Moving a branch that is checked out would leave phantom changes there. */
export async function confirmNotCheckedOut(repository: Repository, runBranch: string): Promise<void> {
  const checkout = await findCheckout(repository, runBranch);
  if (checkout !== undefined) {
    throw new InputError({
      message: `The run's own branch, ${runBranch}, is checked out in ${checkout.folder}.`,
      fix: "Switch to another branch there.",
    });
  }
}

async function confirmSigning(repository: Repository): Promise<void> {
  if (!repository.signs) return;
  try {
    await createCommit(repository, {
      tree: await emptyTree(repository),
      message: "Try signing",
      forLanding: true,
    });
  } catch (error) {
    throw new InputError({
      message: `Commits must be signed, and signing fails: ${oneLine(messageOf(error), 300)}`,
      fix: "Unlock the key so that it signs without a prompt, or unset commit.gpgSign.",
    });
  }
}
