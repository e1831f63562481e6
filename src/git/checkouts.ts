import { existsSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { listFolder, readTextIfPresent } from "../process/files.ts";
import { Git } from "./git.ts";
import { branchRef } from "./refs.ts";
import type { Repository } from "./repository.ts";

/** A worktree that has a branch checked out. */
export interface Checkout {
  folder: string;
  gitDir: string;
}

// Past this many paths, one scan of the whole checkout beats a long command line.
const MOST_PATHSPECS = 200;

const DETACHING_FILES = {
  "rebase-merge/head-name": "rebase",
  "rebase-apply/head-name": "rebase",
  BISECT_START: "bisect",
};

const OPERATION_FILES = {
  MERGE_HEAD: "merge",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
  "rebase-apply": "git am",
};

export async function findCheckout({ git }: Repository, branch: string): Promise<Checkout | undefined> {
  const fields = await git.fields(["worktree", "list", "--porcelain", "-z"]);
  const index = fields.indexOf(`branch ${branchRef(branch)}`);
  if (index === -1) return undefined;
  const folder = fields
    .slice(0, index)
    .findLast((field) => field.startsWith("worktree "))
    ?.slice("worktree ".length);
  if (folder === undefined || !existsSync(folder)) return undefined;
  return { folder, gitDir: gitDirOf(folder) };
}

export function gitDirOf(folder: string): string {
  const pointer = readTextIfPresent(join(folder, ".git"));
  if (pointer === undefined) return resolve(folder, ".git");
  // A submodule's pointer is relative, and climbs from where the folder really is.
  return resolve(realpathSync.native(folder), pointer.replace("gitdir: ", "").trimEnd());
}

/** A rebase or a bisect leaves HEAD detached, so its branch does not look checked out. */
export function findDetachedWork(gitDir: string): { operation: string; branch: string } | undefined {
  const found = Object.entries(DETACHING_FILES).find(([file]) => existsSync(join(gitDir, file)));
  const branch = found && readTextIfPresent(join(gitDir, found[0]))?.trim();
  if (found === undefined || branch === undefined || /^detached HEAD$|^[0-9a-f]{40,}$/.test(branch))
    return undefined;
  return { operation: found[1], branch: branch.replace("refs/heads/", "") };
}

/** Names the rebase, bisect or merge that any worktree has under way on the branch. */
export function findGitOperation(
  { commonDir }: Repository,
  branch: string,
  checkout?: Checkout,
): string | undefined {
  const linked = join(commonDir, "worktrees");
  for (const gitDir of [commonDir, ...listFolder(linked).map((name) => join(linked, name))]) {
    const work = findDetachedWork(gitDir);
    if (work?.branch === branch) return work.operation;
  }
  if (checkout === undefined) return undefined;
  return Object.entries(OPERATION_FILES).find(([file]) => existsSync(join(checkout.gitDir, file)))?.[1];
}

/** The user's uncommitted, staged, untracked and ignored files that lie on these paths. */
export async function findOverlap(folder: string, paths: string[]): Promise<string[]> {
  return (await listUncommitted(folder, paths)).map(({ path }) => path);
}

/** The same, each with git's two-letter status. Writes nothing, not even to the index. */
export async function listUncommitted(
  folder: string,
  paths: string[],
): Promise<{ path: string; status: string }[]> {
  if (paths.length === 0) return [];
  const wanted = new Set(paths);
  const pathspecs = paths.length <= MOST_PATHSPECS ? paths : [];
  const git = new Git(folder).with(["--no-optional-locks", "--literal-pathspecs"]);
  const flags = [
    "--porcelain",
    "-z",
    "--no-renames",
    "--untracked-files=all",
    "--ignored",
    "--ignore-submodules=all",
  ];
  const entries = await git.fields(["status", ...flags, "--", ...pathspecs]);
  return entries
    .map((entry) => ({ path: entry.slice(3), status: entry.slice(0, 2) }))
    .filter(({ path }) => liesUnder(path, wanted));
}

function liesUnder(path: string, places: Set<string>): boolean {
  for (let place = path.replace(/\/$/, ""); place !== "."; place = dirname(place)) {
    if (places.has(place) || places.has(`${place}/`)) return true;
  }
  return false;
}
