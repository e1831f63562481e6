import { existsSync } from "node:fs";
import { join } from "node:path";
import { gitDirOf } from "./checkouts.ts";
import { asConfigArgs } from "./git.ts";
import { Worktree } from "./worktree.ts";

interface Submodule {
  name: string;
  path: string;
}

interface OpenSubmodule {
  /** From the top of the outermost worktree. */
  path: string;
  worktree: Worktree;
}

export async function listSubmodules({ folder, git }: Worktree): Promise<Submodule[]> {
  if (!existsSync(join(folder, ".gitmodules"))) return [];
  const query = ["--file", ".gitmodules", "--get-regexp", "^submodule\\..*\\.path$"];
  const { stdout } = await git.attempt(["config", "-z", ...query]);
  const entries = [...stdout.matchAll(/submodule\.([^\n\0]+)\.path\n([^\0]+)\0/g)];
  return entries.map(([, name = "", path = ""]) => ({ name, path }));
}

/** The submodules that are checked out, each before those inside it. */
export async function openSubmodules(outer: Worktree, above = ""): Promise<OpenSubmodule[]> {
  const opened: OpenSubmodule[] = [];
  for (const submodule of await listSubmodules(outer)) {
    const worktree = openSubmodule(outer, submodule);
    // Git keeps the repository of a workspace's submodule below the workspace's own git folder.
    if (!worktree.gitDir.startsWith(`${outer.gitDir}/modules/`)) continue;
    const path = above + submodule.path;
    opened.push({ path, worktree }, ...(await openSubmodules(worktree, `${path}/`)));
  }
  return opened;
}

function openSubmodule(outer: Worktree, { path }: Submodule): Worktree {
  const folder = join(outer.folder, path);
  return new Worktree(folder, gitDirOf(folder));
}

/**
 * Checks out the submodules that the user has, from the copies in their checkout: no network, and no change to
 * the shared config. Of their untracked files, only the kept paths stay. Returns git's complaint, if it has one.
 */
export async function checkOutSubmodules(
  checkout: string,
  worktree: Worktree,
  kept: string[],
): Promise<string | undefined> {
  for (const submodule of await listSubmodules(worktree)) {
    const { name, path } = submodule;
    const source = join(checkout, path);
    if (!existsSync(join(source, ".git"))) continue;
    const settings = [
      `submodule.${name}.url=${source}`,
      `submodule.${name}.active=true`,
      "protocol.file.allow=always",
    ];
    const git = worktree.git.with(asConfigArgs(settings));
    const update = await git.attempt(["submodule", "update", "--quiet", "--checkout", "--force", "--", path]);
    if (update.exitCode !== 0) return update.stderr;

    const inner = openSubmodule(worktree, submodule);
    const keptInside = kept
      .filter((each) => each.startsWith(`${path}/`))
      .map((each) => each.slice(path.length + 1));
    await inner.clean(keptInside);
    const complaint = await checkOutSubmodules(source, inner, keptInside);
    if (complaint !== undefined) return complaint;
  }
  return undefined;
}
