import { spawnSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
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
  if (!existsSync(folder) || !statSync(folder).isDirectory()) {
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
  if (status !== 0) throw explainRefusal(folder, stderr);
  const [root = "", commonDir = "", prefix = ""] = stdout.split("\n");
  return { root, commonDir, prefix: prefix.replace(/\/$/, "") };
}

function explainRefusal(folder: string, stderr: string): InputError {
  // In any language, git's refusal of another user's repository ends with the command that allows it.
  if (stderr.includes("safe.directory")) {
    return new InputError({
      file: folder,
      message: "Git does not trust this repository, as another user owns it.",
      fix: `Run Pawl as its owner or, if you trust it, run: ${lastLine(stderr)}`,
    });
  }
  return new InputError({
    file: folder,
    message: `This is not a git repository with a checkout (${lastLine(stderr)}).`,
    fix: "Run Pawl inside a repository, pass --root DIR, or run `git init` here.",
  });
}

/** The path from the repository's root, or undefined for a file outside it. */
export function pathInRepository({ root }: Pick<RepositoryPlace, "root">, file: string): string | undefined {
  const path = relative(root, file);
  return path === ".." || path.startsWith("../") || isAbsolute(path) ? undefined : path;
}
