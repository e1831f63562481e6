import { join } from "node:path";
import { Git } from "./git.ts";
import type { RepositoryPlace } from "./locate-repository.ts";

export interface Repository extends RepositoryPlace {
  git: Git;
  /** Whether the user's settings ask for signed commits. */
  signs: boolean;
  /** As git reads it: a relative path starts at the top of a worktree. */
  hooksPath: string;
  /** The user's own ignore file, which may not exist. */
  excludesFile: string | undefined;
  /** Author and committer variables, when git knows of no one. */
  fallbackIdentity: Record<string, string>;
}

const PAWL_IDENTITY = {
  GIT_AUTHOR_NAME: "Pawl",
  GIT_AUTHOR_EMAIL: "pawl@localhost",
  GIT_COMMITTER_NAME: "Pawl",
  GIT_COMMITTER_EMAIL: "pawl@localhost",
};

export async function openRepository(place: RepositoryPlace): Promise<Repository> {
  // Without Pawl's overrides, which would hide the user's hooks path.
  const asUser = new Git(place.root, []);
  const signs = await asUser.ask(["config", "--type=bool", "commit.gpgSign"]);
  const hooksPath = await asUser.ask(["config", "--type=path", "core.hooksPath"]);
  const excludesFile = await asUser.ask(["config", "--type=path", "core.excludesFile"]);
  const author = await asUser.attempt(["var", "GIT_AUTHOR_IDENT"]);
  const { XDG_CONFIG_HOME, HOME } = process.env;
  const configHome = XDG_CONFIG_HOME || (HOME && join(HOME, ".config"));
  return {
    ...place,
    git: new Git(place.root),
    signs: signs === "true",
    hooksPath: hooksPath ?? join(place.commonDir, "hooks"),
    excludesFile: excludesFile ?? (configHome && join(configHome, "git", "ignore")),
    fallbackIdentity: author.exitCode === 0 ? {} : PAWL_IDENTITY,
  };
}

/** The oldest git with `merge-tree --write-tree` as Pawl uses it. */
const OLDEST_MINOR = 39;
export const OLDEST_GIT = `2.${OLDEST_MINOR}`;

export async function readGitVersion(git: Git): Promise<{ version: string; isSupported: boolean }> {
  const [version = "0", major, minor] = /(\d+)\.(\d+)(\.\d+)*/.exec(await git.line(["--version"])) ?? [];
  return { version, isSupported: Number(major) > 2 || (major === "2" && Number(minor) >= OLDEST_MINOR) };
}
