import { randomUUID } from "node:crypto";
import { unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { treeOf } from "./refs.ts";
import type { Repository } from "./repository.ts";

export interface CommitParts {
  tree: string;
  /** A full id. */
  parent?: string;
  message: string;
}

/**
 * Writes the unsigned commit that `commit-tree` would, but through a git that stays up.
 * Each task takes two commits, and a start of git for each was a tenth of a small run.
 */
export async function writeCommit(
  repository: Repository,
  { tree, parent, message }: CommitParts,
): Promise<string> {
  const { author, committer } = repository.identity;
  const date = formatGitDate(new Date());
  const lines = [
    `tree ${await treeOf(repository, tree)}`,
    ...(parent === undefined ? [] : [`parent ${parent}`]),
    `author ${author} ${date}`,
    `committer ${committer} ${date}`,
    "",
    // Git allows no NUL in a commit.
    message.replaceAll("\0", "").replace(/\n?$/, "\n"),
  ];
  // Named so that `git gc` removes one that a crash leaves.
  const file = join(repository.commonDir, "objects", `tmp_commit_${randomUUID()}`);
  writeFileSync(file, lines.join("\n"));
  try {
    const args = ["hash-object", "-w", "-t", "commit", "--no-filters", "--stdin-paths"];
    return await repository.git.request(args, `${file}\n`, "\n");
  } finally {
    unlinkSync(file);
  }
}

/** Such as `1800000000 +0530`. */
function formatGitDate(date: Date): string {
  const [offset] = /[+-]\d{4}/.exec(date.toTimeString()) ?? ["+0000"];
  return `${Math.floor(date.getTime() / 1000)} ${offset}`;
}
