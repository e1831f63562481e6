import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { treeOf } from "./refs.ts";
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

// `diff-tree --stdin` repeats a line that names no object, which marks the end of an answer.
const END_OF_DIFF = `end-${randomUUID()}\n`;

/** The fields of a diff between two commits or trees. */
async function readDiff(
  repository: Repository,
  flags: string[],
  from: string,
  to: string,
): Promise<string[]> {
  const pair = `${await treeOf(repository, from)} ${await treeOf(repository, to)}\n`;
  const answer = await repository.git.request(
    ["diff-tree", "--stdin", "-r", "-z", ...flags],
    pair + END_OF_DIFF,
    END_OF_DIFF,
  );
  if (!answer.startsWith(pair)) throw new Error(`Git could not compare ${from} with ${to}.`);
  return answer.slice(pair.length).split("\0").slice(0, -1);
}

export async function diffTrees(repository: Repository, from: string, to: string): Promise<Change[]> {
  return parseRawDiff(await readDiff(repository, ["--no-renames", "--ignore-submodules=none"], from, to));
}

/** The fields of `diff-tree -z --no-renames`. */
export function parseRawDiff(fields: string[]): Change[] {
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
  const flags = ["-M", "--name-only", "--diff-filter=d", "-G^(<{7}|>{7})( |$)"];
  const marked: string[] = [];
  for (const path of await readDiff(repository, flags, from, to)) {
    const content = await readFileAt(repository, to, path);
    if (/^(<{7}|>{7})( |$)/m.test(content ?? "")) marked.push(path);
  }
  return marked;
}
