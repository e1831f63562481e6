import { GitError } from "./git.ts";
import type { Repository } from "./repository.ts";
import { type CommitParts, writeCommit } from "./write-commit.ts";

interface NewCommit extends CommitParts {
  /** Whether it may land. Only those are signed. */
  forLanding?: boolean;
}

export interface Merge {
  /** With conflict markers in it, if there are conflicts. */
  tree: string;
  isClean: boolean;
  conflicts: string[];
}

export interface LoggedCommit {
  commit: string;
  parent: string;
  message: string;
}

// Of the commits that this process made for landing. A commit's parent never changes.
const knownParents = new Map<string, string>();

export async function createCommit(
  repository: Repository,
  { forLanding, ...parts }: NewCommit,
): Promise<string> {
  const write = forLanding && repository.signs ? writeSignedCommit : writeCommit;
  const commit = await write(repository, parts);
  if (forLanding && parts.parent !== undefined) knownParents.set(commit, parts.parent);
  return commit;
}

function writeSignedCommit(repository: Repository, { tree, parent, message }: CommitParts): Promise<string> {
  const parents = parent === undefined ? [] : ["-p", parent];
  const args = ["commit-tree", "-S", ...parents, "-m", message, tree];
  return repository.git.line(args, { env: repository.fallbackIdentity });
}

function isKnownAncestor(older: string, newer: string): boolean {
  let commit: string | undefined = newer;
  while (commit !== undefined && commit !== older) commit = knownParents.get(commit);
  return commit === older;
}

export function emptyTree({ git }: Repository): Promise<string> {
  return git.line(["mktree"]);
}

/** Applies the change that one commit makes to its parent onto another commit, touching no worktree. */
export async function replayCommit(
  repository: Repository,
  change: { base: string; commit: string; tree: string },
  onto: string,
): Promise<Merge> {
  if (change.base === onto) return { tree: change.tree, isClean: true, conflicts: [] };
  // Git 2.39 cannot be told the merge base, so `onto` may need a stand-in whose parent is that base.
  const standIn = { tree: `${onto}^{tree}`, parent: change.base, message: "merge" };
  const ours = isKnownAncestor(change.base, onto) ? onto : await createCommit(repository, standIn);
  const args = ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, change.commit];
  const result = await repository.git.attempt(args);
  const [tree = "", ...conflicts] = result.stdout.split("\0").filter((field) => field !== "");
  // Exit code 1 stands for a conflict and for a bad revision alike; only the former prints a tree.
  if (tree === "") throw new GitError(args, result);
  return { tree, isClean: result.exitCode === 0, conflicts };
}

/** Oldest first. */
export async function logCommits({ git }: Repository, revisions: string[]): Promise<LoggedCommit[]> {
  const entries = await git.fields([
    "log",
    "-z",
    "--reverse",
    "--no-show-signature",
    "--format=%H %P%n%B",
    ...revisions,
    "--",
  ]);
  return entries.map((entry) => {
    const headerEnd = entry.indexOf("\n");
    const [commit = "", parent = ""] = entry.slice(0, headerEnd).split(" ");
    return { commit, parent, message: entry.slice(headerEnd + 1) };
  });
}
