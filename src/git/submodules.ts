import { existsSync } from "node:fs";
import { join } from "node:path";
import { gitDirOf } from "./checkouts.ts";
import { asConfigArgs } from "./git.ts";
import type { Repository } from "./repository.ts";
import { Worktree } from "./worktree.ts";

interface Submodule {
  name: string;
  path: string;
}

export async function listSubmodules({ folder, git }: Worktree): Promise<Submodule[]> {
  if (!existsSync(join(folder, ".gitmodules"))) return [];
  const { stdout } = await git.attempt([
    "config",
    "-z",
    "--file",
    ".gitmodules",
    "--get-regexp",
    "^submodule\\..*\\.path$",
  ]);
  return [...stdout.matchAll(/submodule\.([^\n\0]+)\.path\n([^\0]+)\0/g)].map(([, name = "", path = ""]) => ({
    name,
    path,
  }));
}

/**
 * Checks out the submodules that the user has, from the user's own copies: no network, and no change to
 * the shared config. Returns git's complaint, if it has one.
 */
export async function checkOutSubmodules(
  repository: Repository,
  worktree: Worktree,
  submodules: Submodule[],
): Promise<string | undefined> {
  for (const { name, path } of submodules) {
    const source = join(repository.root, path);
    if (!existsSync(join(source, ".git"))) continue;
    const settings = [
      `submodule.${name}.url=${source}`,
      `submodule.${name}.active=true`,
      "protocol.file.allow=always",
    ];
    const git = worktree.git.with(asConfigArgs(settings));
    const update = await git.attempt(["submodule", "update", "--quiet", "--checkout", "--force", "--", path]);
    if (update.exitCode !== 0) return update.stderr;

    const inner = new Worktree(join(worktree.folder, path), gitDirOf(join(worktree.folder, path)));
    await inner.clean([]);
    const complaint = await checkOutSubmodules(
      { ...repository, root: source },
      inner,
      await listSubmodules(inner),
    );
    if (complaint !== undefined) return complaint;
  }
  return undefined;
}
