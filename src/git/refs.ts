import type { Repository } from "./repository.ts";

export function branchRef(branch: string): string {
  return `refs/heads/${branch}`;
}

export function resolveCommit({ git }: Repository, revision: string): Promise<string | undefined> {
  return git.ask(["rev-parse", "--verify", "--quiet", `${revision}^{commit}`]);
}

export function treeOf({ git }: Repository, commit: string): Promise<string> {
  return git.line(["rev-parse", `${commit}^{tree}`]);
}

/** Undefined when HEAD is detached. */
export async function currentBranch({ git }: Pick<Repository, "git">): Promise<string | undefined> {
  return (await git.ask(["symbolic-ref", "--quiet", "HEAD"]))?.replace("refs/heads/", "");
}

export async function isAncestor({ git }: Repository, older: string, newer: string): Promise<boolean> {
  return (await git.ask(["merge-base", "--is-ancestor", older, newer])) !== undefined;
}

export async function setRef(
  { git, fallbackIdentity }: Repository,
  ref: string,
  commit: string,
): Promise<void> {
  await git.text(["update-ref", ref, commit], { env: fallbackIdentity });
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
