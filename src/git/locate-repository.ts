import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { isAbsolute, relative } from "node:path";
import { InputError } from "../core/errors.ts";
import { lastLine } from "../core/text.ts";
import { inheritedEnvironment } from "../process/environment.ts";

export interface RepositoryPlace {
  /** The top of the checkout that Pawl was started in. */
  root: string;
  /** The git folder that all worktrees share. */
  commonDir: string;
  /** The start folder, relative to the root; empty at the root. */
  prefix: string;
}

export function locateRepository(folder: string): RepositoryPlace {
  if (!existsSync(folder)) {
    throw new InputError({
      file: folder,
      message: "There is no such folder.",
      fix: "Check the path after --root.",
    });
  }
  const args = [
    "rev-parse",
    "--path-format=absolute",
    "--show-toplevel",
    "--git-common-dir",
    "--show-prefix",
  ];
  const { error, status, stdout, stderr } = spawnSync("git", args, {
    cwd: folder,
    encoding: "utf8",
    env: inheritedEnvironment(),
  });
  if (error !== undefined) {
    throw new InputError({
      message: `Could not run git: ${error.message}.`,
      fix: "Install git 2.39 or newer.",
    });
  }
  if (status !== 0) {
    throw new InputError({
      file: folder,
      message: `This is not a git repository with a checkout (${lastLine(stderr)}).`,
      fix: "Run Pawl inside a repository, pass --root DIR, or run `git init` here.",
    });
  }
  const [root = "", commonDir = "", prefix = ""] = stdout.split("\n");
  return { root, commonDir, prefix: prefix.replace(/\/$/, "") };
}

/** The path from the repository's root, or undefined for a file outside it. */
export function pathInRepository({ root }: Pick<RepositoryPlace, "root">, file: string): string | undefined {
  const path = relative(root, file);
  return path === ".." || path.startsWith("../") || isAbsolute(path) ? undefined : path;
}
