import { join } from "node:path";
import { createCommit, replayCommit } from "../../git/commits.ts";
import type { Repository } from "../../git/repository.ts";
import type { Worktree } from "../../git/worktree.ts";
import { readTextIfPresent } from "../../process/files.ts";
import type { Work } from "../state/task-record.ts";

/**
 * An agent that checked out an older commit has files that lack the base's newer work, and its snapshot would
 * undo that work. This puts only what the agent changed back on the base. Returns whether it had to.
 */
export async function realignWithBase(
  repository: Repository,
  worktree: Worktree,
  { base, tree }: Work,
): Promise<boolean> {
  if (readTextIfPresent(join(worktree.gitDir, "HEAD"))?.trim() === base) return false;
  const { exitCode, stdout } = await worktree.git.attempt(["merge-base", "HEAD", base]);
  const fork = exitCode === 0 ? stdout.trim() : base;

  if (fork !== base) {
    const commit = await createCommit(repository, { tree, parent: fork, message: "Work on an older commit" });
    const merge = await replayCommit(repository, { base: fork, commit, tree }, base);
    await worktree.checkOut(
      await createCommit(repository, { tree: merge.tree, parent: base, message: "Work on the base" }),
    );
  }
  // Also lets go of any branch that the agent is on, which the user could otherwise not check out.
  await worktree.moveHead(base);
  return fork !== base;
}
