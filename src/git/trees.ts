import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Repository } from "./repository.ts";

export interface TreeEntry {
  mode: string;
  id: string;
}

/** One path that differs between two trees. An absent side means that the file is not there. */
export interface Change {
  path: string;
  before?: TreeEntry;
  after?: TreeEntry;
}

export const SUBMODULE_MODE = "160000";
const ABSENT_MODE = "000000";

// The snapshot, the judgement and the guards all ask for the same diff in turn.
const recentDiffs = new Map<string, Change[]>();
const DIFFS_REMEMBERED = 64;

/** Between two object ids. */
export async function diffTrees(repository: Repository, from: string, to: string): Promise<Change[]> {
  const changes = recentDiffs.get(from + to) ?? (await readDiff(repository, from, to));
  recentDiffs.set(from + to, changes);
  const [oldest = ""] = recentDiffs.keys();
  if (recentDiffs.size > DIFFS_REMEMBERED) recentDiffs.delete(oldest);
  return changes;
}

async function readDiff({ git }: Repository, from: string, to: string): Promise<Change[]> {
  const fields = await git.fields([
    "diff-tree",
    "-r",
    "-z",
    "--no-renames",
    "--ignore-submodules=none",
    from,
    to,
  ]);
  const changes: Change[] = [];
  for (let index = 0; index < fields.length; index += 2) {
    const [oldMode = "", newMode = "", oldId = "", newId = ""] = (fields[index] ?? "").slice(1).split(" ");
    changes.push({
      path: fields[index + 1] ?? "",
      before: entryOf(oldMode, oldId),
      after: entryOf(newMode, newId),
    });
  }
  return changes;
}

function entryOf(mode: string, id: string): TreeEntry | undefined {
  return mode === ABSENT_MODE ? undefined : { mode, id };
}

/** Returns the tree with these paths replaced, or removed where there is no entry. */
export async function editTree(
  { git }: Repository,
  tree: string,
  edits: { path: string; entry: TreeEntry | undefined }[],
): Promise<string> {
  const env = { GIT_INDEX_FILE: join(tmpdir(), `pawl-index-${randomUUID()}`) };
  const removal = { mode: "0", id: "0".repeat(tree.length) };
  const lines = edits.map(({ path, entry = removal }) => `${entry.mode} ${entry.id}\t${quotePath(path)}\n`);
  try {
    await git.text(["read-tree", tree], { env });
    await git.text(["update-index", "--index-info"], { env, input: lines.join("") });
    return await git.line(["write-tree"], { env });
  } finally {
    rmSync(env.GIT_INDEX_FILE, { force: true });
  }
}

function quotePath(path: string): string {
  return `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
}

/** Undefined when the tree has no such file. */
export async function readFileAt(
  { git }: Repository,
  tree: string,
  path: string,
): Promise<string | undefined> {
  const { exitCode, stdout } = await git.attempt(["cat-file", "blob", `${tree}:${path}`]);
  return exitCode === 0 ? stdout : undefined;
}

export function writeBlob({ git }: Repository, content: string): Promise<string> {
  return git.line(["hash-object", "-w", "--stdin"], { input: content });
}

/** The files to which the change adds or removes a line that opens or closes a conflict, and that still have one. */
export async function findConflictMarkers(
  repository: Repository,
  from: string,
  to: string,
): Promise<string[]> {
  const args = [
    "diff-tree",
    "-r",
    "-z",
    "-M",
    "--name-only",
    "--diff-filter=d",
    "-G^(<{7}|>{7})( |$)",
    from,
    to,
  ];
  const marked: string[] = [];
  for (const path of await repository.git.fields(args)) {
    const content = await readFileAt(repository, to, path);
    if (/^(<{7}|>{7})( |$)/m.test(content ?? "")) marked.push(path);
  }
  return marked;
}
