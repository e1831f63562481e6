import { createHash } from "node:crypto";
import { lstatSync, readFileSync, readlinkSync, rmdirSync, type Stats, unlinkSync } from "node:fs";
import { dirname } from "node:path";
import { hasCode } from "../../core/errors.ts";
import type { Repository } from "../../git/repository.ts";
import { type Change, parseRawDiff, type TreeEntry } from "../../git/trees.ts";
import { diffAsBytes } from "./patch-file.ts";
import { withScratchFile } from "./scratch.ts";

// A name need not be UTF-8, so each path in this file is its bytes, one to a character.
const BYTES = "latin1";
const LINK_MODE = "120000";

export async function listTouched({ git }: Repository, from: string, to: string): Promise<Change[]> {
  const raw = await diffAsBytes(git, ["-z", "--no-renames"], from, to);
  return parseRawDiff(raw.toString(BYTES).split("\0").slice(0, -1));
}

export function readablePath(path: string): string {
  return Buffer.from(path, BYTES).toString();
}

function quoteForGit(path: string): string {
  const escapes = [...path].map((byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`);
  return `"${escapes.join("")}"\n`;
}

function locate({ root }: Repository, path: string): Buffer {
  return Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, BYTES)]);
}

/** Outermost first. */
function foldersAbove(path: string): string[] {
  const folder = dirname(path);
  return folder === "." ? [] : [...foldersAbove(folder), folder];
}

/** A file or link that stands where one of the path's folders should be. */
export function findBlocker(repository: Repository, path: string): string | undefined {
  return foldersAbove(path).find(
    (folder) => lstatSync(locate(repository, folder), { throwIfNoEntry: false })?.isDirectory() === false,
  );
}

/** The file or link at a path. A folder is neither, and a link on the way there is never followed. */
export function findFile(repository: Repository, path: string): Stats | undefined {
  if (findBlocker(repository, path) !== undefined) return undefined;
  const stats = lstatSync(locate(repository, path), { throwIfNoEntry: false });
  return stats?.isDirectory() ? undefined : stats;
}

/** By content, which `git status` does not look at for an ignored or assume-unchanged file. */
export async function holds(
  repository: Repository,
  path: string,
  entry: TreeEntry | undefined,
): Promise<boolean> {
  const stats = findFile(repository, path);
  if (stats === undefined || entry === undefined) return stats === undefined && entry === undefined;
  const isLink = stats.isSymbolicLink();
  if (isLink ? entry.mode !== LINK_MODE : !stats.isFile()) return false;

  const file = locate(repository, path);
  const content = isLink ? readlinkSync(file, "buffer") : readFileSync(file);
  const hash = createHash(entry.id.length === 40 ? "sha1" : "sha256");
  if (hash.update(`blob ${content.length}\0`).update(content).digest("hex") === entry.id) return true;
  // Line endings and filters may be all that differs.
  const input = quoteForGit(path);
  return !isLink && (await repository.git.line(["hash-object", "--stdin-paths"], { input })) === entry.id;
}

/** Makes these paths of the checkout what they are in a tree. The user's index is not written. */
export async function checkOutPaths(
  repository: Repository,
  tree: string,
  paths: { path: string; isInTree: boolean }[],
): Promise<void> {
  await withScratchFile(async (index) => {
    const env = { GIT_INDEX_FILE: index };
    await repository.git.text(["read-tree", tree], { env });
    for (const { path, isInTree } of paths) {
      if (findFile(repository, path) !== undefined) unlinkSync(locate(repository, path));
      if (!isInTree) removeEmptyFolders(repository, path);
    }
    // With no --force, git overwrites nothing that was not removed above.
    const input = paths.flatMap(({ path, isInTree }) => (isInTree ? [quoteForGit(path)] : [])).join("");
    await repository.git.text(["checkout-index", "--stdin"], { env, input });
  });
}

function removeEmptyFolders(repository: Repository, path: string): void {
  if (findBlocker(repository, path) !== undefined) return;
  for (const folder of foldersAbove(path).reverse()) {
    try {
      rmdirSync(locate(repository, folder));
    } catch (error) {
      if (!hasCode(error, "ENOENT")) return;
    }
  }
}
