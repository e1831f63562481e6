import { existsSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createMutex } from "../core/mutex.ts";
import { listFolder, readTextIfPresent } from "../process/files.ts";
import { removeFolder } from "../process/remove-folder.ts";
import { gitDirOf } from "./checkouts.ts";
import { asConfigArgs, Git, GitError } from "./git.ts";
import type { Repository } from "./repository.ts";

// A workspace holds the whole tree, and git must see every edit to it, whatever suits the user's checkout.
const SETTINGS = [
  "core.sparseCheckout=false",
  "core.ignoreStat=false",
  "core.splitIndex=false",
  "core.safecrlf=false",
  "submodule.recurse=false",
  "core.logAllRefUpdates=false",
];

// What a killed git command, or an agent's unfinished rebase, leaves behind.
const LEFTOVERS = [
  "index.lock",
  "HEAD.lock",
  "rebase-merge",
  "rebase-apply",
  "sequencer",
  "BISECT_START",
  "MERGE_HEAD",
  "CHERRY_PICK_HEAD",
  "REVERT_HEAD",
];

const ADD_TRIES = 4;

// `git worktree add` fails when it reads another's half-written entry.
const oneAddAtATime = createMutex();

/** A linked worktree with a detached HEAD. Its git folder is named outright, as an agent may damage `.git`. */
export class Worktree {
  readonly folder: string;
  readonly gitDir: string;
  readonly git: Git;

  constructor(folder: string, gitDir: string) {
    this.folder = folder;
    this.gitDir = gitDir;
    this.git = new Git(folder).with([
      `--git-dir=${gitDir}`,
      `--work-tree=${folder}`,
      ...asConfigArgs(SETTINGS),
    ]);
  }

  /** Replaces whatever is in the folder. The new worktree has no files until it is reset. */
  static async add({ git }: Repository, folder: string, commit: string): Promise<Worktree> {
    // Twice forced, to take over the entry of a workspace that was deleted or half made.
    const args = [
      "worktree",
      "add",
      "--quiet",
      "--detach",
      "--no-checkout",
      "--force",
      "--force",
      folder,
      commit,
    ];
    for (let tries = 1; ; tries++) {
      await removeFolder(folder);
      const result = await oneAddAtATime(() => git.attempt(args));
      if (result.exitCode === 0) return new Worktree(folder, gitDirOf(folder));
      if (tries === ADD_TRIES) throw new GitError(args, result);
      await sleep(50 * tries);
    }
  }

  /** Once git has pruned our entry, it may give the same name to another worktree. */
  isRegistered(): boolean {
    const backPointer = readTextIfPresent(join(this.gitDir, "gitdir"))?.trimEnd();
    if (backPointer === undefined || !existsSync(this.folder)) return false;
    return resolve(this.gitDir, backPointer) === join(realpathSync.native(this.folder), ".git");
  }

  isIntact(): boolean {
    return existsSync(join(this.folder, ".git")) && this.isRegistered();
  }

  /** Only while nothing else runs in the worktree. */
  clearLeftovers(): void {
    for (const name of listFolder(this.gitDir)) {
      if (LEFTOVERS.includes(name)) rmSync(join(this.gitDir, name), { recursive: true });
    }
  }

  pointAt(gitDir: string): void {
    if (gitDirOf(this.folder) !== gitDir) writeFileSync(join(this.folder, ".git"), `gitdir: ${gitDir}\n`);
  }

  async checkOut(commit: string): Promise<void> {
    await this.git.text(["checkout", "--quiet", "--force", "--detach", commit]);
  }

  /** Removes every untracked file, ignored ones and nested repositories too, except these paths. */
  async clean(kept: string[]): Promise<void> {
    await this.git.text(["clean", "-ffdxq", ...kept.flatMap((path) => ["-e", asIgnoreRule(path)])]);
  }

  /** Ignored or not. A folder with no tracked file in it is listed as one entry. */
  listUntracked(): Promise<string[]> {
    return this.git.fields(["ls-files", "-z", "--others", "--directory"]);
  }

  /** Moves HEAD and leaves the files and the index as they are. */
  async moveHead(commit: string): Promise<void> {
    await this.git.text(["update-ref", "--no-deref", "HEAD", commit]);
  }
}

/** A gitignore line that matches exactly this path. */
export function asIgnoreRule(path: string): string {
  return `/${path.replace(/[\\*?[\] !#]/g, "\\$&")}`;
}
