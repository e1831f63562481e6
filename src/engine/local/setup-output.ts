import { readdirSync } from "node:fs";
import { join } from "node:path";
import { openSubmodules } from "../../git/submodules.ts";
import type { Worktree } from "../../git/worktree.ts";
import { EMPTY_FOLDER_SUFFIX } from "../workspaces/workspace.ts";

const MOST_PATHS = 500;
const INSTALL_FOLDER = /^(.*?\/)??(node_modules|\.venv|venv|\.yarn)\//;

/**
 * What setup left in a clean worktree. These paths survive a reset and never land, so a folder is named
 * whole only where a task has no business: a generated `src/schema.ts` must not hide the task's `src/index.ts`.
 */
export async function listSetupOutput(worktree: Worktree, copies: string[]): Promise<string[]> {
  const coarse = await worktree.listUntracked();
  const flags = ["--porcelain", "-z", "--no-renames", "--ignore-submodules=all"];
  const entries = await worktree.git.fields([
    "status",
    ...flags,
    "--untracked-files=all",
    "--ignored=matching",
  ]);
  const untracked = entries.filter((entry) => /^(\?\?|!!)/.test(entry)).map((entry) => entry.slice(3));
  const exact = [...new Set(untracked.map((path) => INSTALL_FOLDER.exec(path)?.[0] ?? path))];

  const made = coarse.flatMap((top) => {
    const inside = top.endsWith("/") ? exact.filter((path) => path.startsWith(top)) : [];
    if (top.endsWith("/") && inside.length === 0) return listEmptyFolders(worktree, top);
    return inside.length === 0 || inside.length > MOST_PATHS ? [top] : inside;
  });
  for (const submodule of await openSubmodules(worktree)) {
    made.push(...(await submodule.worktree.listUntracked()).map((path) => `${submodule.path}/${path}`));
  }
  return made.filter((path) => !copies.includes(path));
}

function listEmptyFolders({ folder }: Worktree, top: string): string[] {
  const below = readdirSync(join(folder, top), { recursive: true, encoding: "utf8" });
  return [top.slice(0, -1), ...below.map((path) => top + path)].map((path) => path + EMPTY_FOLDER_SUFFIX);
}
