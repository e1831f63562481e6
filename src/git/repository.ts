import { join } from "node:path";
import type { ProgramResult } from "../process/launcher.ts";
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
  /** Each as `Name <email>`. */
  identity: { author: string; committer: string };
  /** Author and committer variables, when git knows of no one. */
  fallbackIdentity: Record<string, string>;
}

const PAWL_NAME = "Pawl";
const PAWL_EMAIL = "pawl@localhost";
const PAWL_IDENTITY = {
  GIT_AUTHOR_NAME: PAWL_NAME,
  GIT_AUTHOR_EMAIL: PAWL_EMAIL,
  GIT_COMMITTER_NAME: PAWL_NAME,
  GIT_COMMITTER_EMAIL: PAWL_EMAIL,
};

export async function openRepository(place: RepositoryPlace): Promise<Repository> {
  // Without Pawl's overrides, which would hide the user's hooks path.
  const asUser = new Git(place.root, []);
  const [signs, hooksPath, excludesFile, identities] = await Promise.all([
    asUser.ask(["config", "--type=bool", "commit.gpgSign"]),
    asUser.ask(["config", "--type=path", "core.hooksPath"]),
    asUser.ask(["config", "--type=path", "core.excludesFile"]),
    readIdentities(asUser),
  ]);
  const { XDG_CONFIG_HOME, HOME } = process.env;
  const configHome = XDG_CONFIG_HOME || (HOME && join(HOME, ".config"));
  return {
    ...place,
    git: new Git(place.root),
    signs: signs === "true",
    hooksPath: hooksPath ?? join(place.commonDir, "hooks"),
    excludesFile: excludesFile ?? (configHome && join(configHome, "git", "ignore")),
    ...identities,
  };
}

async function readIdentities(git: Git): Promise<Pick<Repository, "identity" | "fallbackIdentity">> {
  const author = await git.attempt(["var", "GIT_AUTHOR_IDENT"]);
  const committer = await git.attempt(["var", "GIT_COMMITTER_IDENT"]);
  if (author.exitCode !== 0 || committer.exitCode !== 0) {
    const pawl = `${PAWL_NAME} <${PAWL_EMAIL}>`;
    return { identity: { author: pawl, committer: pawl }, fallbackIdentity: PAWL_IDENTITY };
  }
  const withoutDate = ({ stdout }: ProgramResult): string => stdout.slice(0, stdout.lastIndexOf(">") + 1);
  return {
    identity: { author: withoutDate(author), committer: withoutDate(committer) },
    fallbackIdentity: {},
  };
}

/** The oldest git with `merge-tree --write-tree` as Pawl uses it. */
const OLDEST_MINOR = 39;
export const OLDEST_GIT = `2.${OLDEST_MINOR}`;

export async function readGitVersion(git: Git): Promise<{ version: string; isSupported: boolean }> {
  const [version = "0", major, minor] = /(\d+)\.(\d+)(\.\d+)*/.exec(await git.line(["--version"])) ?? [];
  return { version, isSupported: Number(major) > 2 || (major === "2" && Number(minor) >= OLDEST_MINOR) };
}
