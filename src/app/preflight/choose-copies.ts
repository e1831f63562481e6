import { existsSync } from "node:fs";
import { basename, isAbsolute, join, normalize } from "node:path";
import { InputError } from "../../core/errors.ts";
import { listSome } from "../../core/text.ts";
import type { Repository } from "../../git/repository.ts";
import type { Host } from "../host.ts";

const MOST_COPIES = 1000;

const LOCAL_AGENT_SETTINGS = [
  ...[".claude/settings.local.json", "CLAUDE.local.md", ".mcp.json", "AGENTS.override.md"],
  ...[".cursor/cli.json", ".cursor/mcp.json", ".gemini/settings.json", "opencode.json"],
];

/** The untracked files that workspaces get: those asked for, and those that the user takes when offered. */
export async function chooseCopies(
  repository: Repository,
  patterns: string[],
  host: Pick<Host, "notify" | "confirm">,
): Promise<string[]> {
  const copies: string[] = [];
  for (const pattern of patterns) {
    const files = await listMatches(repository, pattern);
    if (files.length === 0)
      host.notify(`warning: the copy list names ${pattern}, which matches no untracked file.`);
    copies.push(...files);
  }

  const offered = (await findLocalFiles(repository)).filter((path) => !copies.includes(path));
  if (offered.length === 0) return copies;
  if (await host.confirm?.(`Copy the ignored ${listSome(offered)} into the workspaces?`))
    return [...copies, ...offered];
  host.notify(
    `note: workspaces will lack the ignored ${listSome(offered)}. If checks need one, pass --copy ${offered[0]}.`,
  );
  return copies;
}

export async function listMatches({ git }: Repository, pattern: string): Promise<string[]> {
  if (isAbsolute(pattern) || normalize(pattern).startsWith("..")) {
    throw new InputError({
      message: `The copy list names ${pattern}, which is outside the repository.`,
      fix: "Give a path from its root.",
    });
  }
  const files = await git.fields(["ls-files", "-z", "--others", "--", `:(glob)${pattern}`]);
  if (files.length <= MOST_COPIES) return files;
  throw new InputError({
    message: `The copy list's ${pattern} matches ${files.length} files; the limit is ${MOST_COPIES}.`,
    fix: "Copy only settings, and let --setup install dependencies.",
  });
}

/** Ignored `.env*` files and local agent settings, which a fresh worktree lacks. */
export async function findLocalFiles({ git, root }: Repository): Promise<string[]> {
  const ignored = await git.fields([
    "ls-files",
    "-z",
    "--others",
    "--ignored",
    "--exclude-standard",
    "--directory",
  ]);
  const isIgnored = (path: string): boolean =>
    ignored.some((entry) => entry === path || (entry.endsWith("/") && path.startsWith(entry)));
  const settings = LOCAL_AGENT_SETTINGS.filter((path) => isIgnored(path) && existsSync(join(root, path)));
  return [...ignored.filter((path) => basename(path).startsWith(".env") && !path.endsWith("/")), ...settings];
}
