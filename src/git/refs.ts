import type { Repository } from "./repository.ts";

export function branchRef(branch: string): string {
  return `refs/heads/${branch}`;
}

async function resolveObject({ git }: Repository, name: string): Promise<string | undefined> {
  // A line break would make two requests of one.
  if (name.includes("\n")) return undefined;
  const answer = await git.request(["cat-file", "--batch-check=%(objectname)"], `${name}\n`, "\n");
  return /^[0-9a-f]+$/.test(answer) ? answer : undefined;
}

export function resolveCommit(repository: Repository, revision: string): Promise<string | undefined> {
  return resolveObject(repository, `${revision}^{commit}`);
}

/** Of a commit, or of a tree. */
export async function treeOf(repository: Repository, revision: string): Promise<string> {
  const tree = await resolveObject(repository, `${revision}^{tree}`);
  if (tree === undefined) throw new Error(`Git has no object ${revision}.`);
  return tree;
}

/** Undefined when HEAD is detached. */
export async function currentBranch({ git }: Pick<Repository, "git">): Promise<string | undefined> {
  return (await git.ask(["symbolic-ref", "--quiet", "HEAD"]))?.replace("refs/heads/", "");
}

export async function isAncestor({ git }: Repository, older: string, newer: string): Promise<boolean> {
  return (await git.ask(["merge-base", "--is-ancestor", older, newer])) !== undefined;
}

/** The same, for a commit that git may have collected. */
export async function isReachable(repository: Repository, commit: string, from: string): Promise<boolean> {
  if (commit === from) return true;
  return (await resolveCommit(repository, commit)) !== undefined && isAncestor(repository, commit, from);
}

export async function setRef({ git }: Repository, ref: string, commit: string): Promise<void> {
  await git.request(["update-ref", "--stdin"], `start\nupdate ${ref} ${commit}\ncommit\n`, "commit: ok\n");
}

export async function listRefs({ git }: Repository, prefix: string): Promise<string[]> {
  const listing = await git.text(["for-each-ref", "--format=%(refname)", prefix]);
  return listing.split("\n").slice(0, -1);
}

/** Returns whether git could delete them. */
export async function deleteRefs({ git }: Repository, refs: string[]): Promise<boolean> {
  const input = refs.map((ref) => `delete ${ref}\n`).join("");
  return (await git.attempt(["update-ref", "--stdin"], { input })).exitCode === 0;
}
