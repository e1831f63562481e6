import { copyFileSync, cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Repository } from "./repository.ts";
import type { Worktree } from "./worktree.ts";

/**
 * For the time of `work`, the worktree belongs to a throwaway repository with the same commits and tags.
 * Installers such as husky write hooks and config, which a linked worktree shares with the user's checkout.
 */
export async function withStandInRepository<T>(
  repository: Repository,
  worktree: Worktree,
  work: () => Promise<T>,
): Promise<T> {
  const standIn = `${worktree.folder}.git`;
  const format = await worktree.git.line(["rev-parse", "--show-object-format"]);
  const head = await worktree.git.line(["rev-parse", "HEAD"]);
  rmSync(standIn, { recursive: true, force: true });
  for (const folder of ["objects/info", "refs/heads", "hooks"])
    mkdirSync(join(standIn, folder), { recursive: true });

  writeFileSync(
    join(standIn, "config"),
    `[core]\nrepositoryFormatVersion = 1\n[extensions]\nobjectFormat = ${format}\n`,
  );
  writeFileSync(join(standIn, "HEAD"), `${head}\n`);
  writeFileSync(join(standIn, "objects/info/alternates"), `${join(repository.commonDir, "objects")}\n`);
  copyFileSync(join(worktree.gitDir, "index"), join(standIn, "index"));
  for (const name of ["packed-refs", "refs/tags", "shallow"]) {
    const source = join(repository.commonDir, name);
    if (existsSync(source)) cpSync(source, join(standIn, name), { recursive: true });
  }

  worktree.pointAt(standIn);
  try {
    return await work();
  } finally {
    if (existsSync(worktree.folder)) worktree.pointAt(worktree.gitDir);
  }
}
