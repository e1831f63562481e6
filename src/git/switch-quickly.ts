import { statSync } from "node:fs";
import { join } from "node:path";
import type { Repository } from "./repository.ts";
import { diffTrees, SUBMODULE_MODE } from "./trees.ts";
import type { Worktree } from "./worktree.ts";

// About 2,000 files. Below that, a scan costs less than the second git command that this takes.
const SMALLEST_INDEX_BYTES = 200_000;
const MOST_PATHS = 100;

/**
 * Takes a worktree that is known to hold exactly one tree to a commit, by writing only the files that differ.
 * `git checkout` would first look at every file. Returns false where that is the better way after all.
 */
export async function switchQuickly(
  repository: Repository,
  worktree: Worktree,
  heldTree: string,
  commit: string,
): Promise<boolean> {
  if (statSync(join(worktree.gitDir, "index")).size < SMALLEST_INDEX_BYTES) return false;
  const changes = await diffTrees(repository, heldTree, commit);
  const hasSubmodule = changes.some(
    ({ before, after }) => before?.mode === SUBMODULE_MODE || after?.mode === SUBMODULE_MODE,
  );
  if (changes.length > MOST_PATHS || hasSubmodule) return false;

  if (changes.length > 0) {
    const restore = ["--literal-pathspecs", "restore", "--source", commit, "--staged", "--worktree", "--"];
    const { exitCode, stderr } = await worktree.git.attempt([...restore, ...changes.map(({ path }) => path)]);
    if (exitCode !== 0 || stderr !== "") return false;
  }
  await worktree.moveHead(commit);
  return true;
}
