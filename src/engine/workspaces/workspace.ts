import { mkdirSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import type { Places } from "../../config/places.ts";
import type { Repository } from "../../git/repository.ts";
import { switchQuickly } from "../../git/switch-quickly.ts";
import { Worktree } from "../../git/worktree.ts";
import { listFolder, readRecord, writeRecord } from "../../process/files.ts";
import { adoptJob } from "../../process/jobs/adopt-job.ts";
import { readLink, replaceLink } from "../../process/links.ts";
import { removeFolder } from "../../process/remove-folder.ts";
import { PORTS_PER_WORKSPACE, reservePorts } from "./ports.ts";

/** Marks a folder that setup left empty: it is kept, but what a task puts in it is the task's. */
export const EMPTY_FOLDER_SUFFIX = "/.";

/** Kept beside the workspace, for the next runner. */
interface WorkspaceRecord {
  gitDir?: string;
  firstPort?: number;
  /** The inputs that setup last succeeded on, and the paths that it made. */
  setupKey?: string;
  setupMade: string[];
}

/** A pooled worktree, with a temp folder and a range of ports of its own. */
export class Workspace {
  readonly folder: string;
  readonly temp: string;
  /** Writable from inside a sandbox, and never part of a snapshot. */
  readonly scratch: string;
  record: WorkspaceRecord;
  readonly #repository: Repository;
  readonly #places: Places;
  #vacated: Promise<unknown> | undefined;
  /** The commit that it was made at, until anything uses it. */
  #unusedAt: string | undefined;
  #scannedTree: string | undefined;

  constructor(repository: Repository, places: Places, folder: string) {
    this.#repository = repository;
    this.#places = places;
    this.folder = folder;
    this.temp = `${folder}.tmp`;
    this.scratch = `${folder}.scratch`;
    this.record = readRecord<WorkspaceRecord>(`${folder}.json`) ?? { setupMade: [] };
  }

  /** Undefined until it is made, and after someone has deleted it. */
  get worktree(): Worktree | undefined {
    const worktree =
      this.record.gitDir === undefined ? undefined : new Worktree(this.folder, this.record.gitDir);
    return worktree?.isIntact() ? worktree : undefined;
  }

  get env(): Record<string, string> {
    const { firstPort = 0 } = this.record;
    const lastPort = firstPort + PORTS_PER_WORKSPACE - 1;
    return {
      TMPDIR: this.temp,
      PORT: `${firstPort}`,
      PAWL_PORT_FIRST: `${firstPort}`,
      PAWL_PORT_LAST: `${lastPort}`,
    };
  }

  remember(update: Partial<WorkspaceRecord>): void {
    this.record = { ...this.record, ...update };
    writeRecord(`${this.folder}.json`, this.record);
  }

  isFromSetup(path: string): boolean {
    return this.record.setupMade.some(
      (made) => path === made || (made.endsWith("/") && path.startsWith(made)),
    );
  }

  /** The folder of the attempt whose files these are. */
  get tenant(): string | undefined {
    return this.#readMark("tenant");
  }

  set tenant(attemptFolder: string) {
    this.#mark("tenant", attemptFolder);
  }

  /** Notes the job that is about to run here, for the next runner. */
  admit(jobFolder: string): void {
    this.#scannedTree = undefined;
    this.#mark("job", jobFolder);
  }

  /** Notes that git has just found exactly this tree here, which spares the next reset a scan. */
  noteScanned(tree: string): void {
    this.#scannedTree = tree;
  }

  /** Waits for the job that a dead runner may have left running here. */
  vacate(): Promise<unknown> {
    const lastJob = this.#readMark("job");
    this.#vacated ??= lastJob === undefined ? Promise.resolve() : adoptJob(lastJob);
    return this.#vacated;
  }

  /** Makes the workspace ahead of its first use. */
  async warmUp(commit: string): Promise<void> {
    if (this.worktree !== undefined) return;
    await this.reset(commit);
    this.#unusedAt = commit;
  }

  /** Leaves exactly the commit's files, and what setup made. */
  async reset(commit: string): Promise<Worktree> {
    const isUnused = this.#unusedAt === commit;
    const scannedTree = this.#scannedTree;
    this.#unusedAt = undefined;
    this.#scannedTree = undefined;
    await this.vacate();
    for (const folder of [this.temp, this.scratch]) {
      if (listFolder(folder).length > 0) await removeFolder(folder);
      mkdirSync(folder, { recursive: true });
    }
    const { worktree } = this;
    if (worktree === undefined) return this.#create(commit);
    if (isUnused) return worktree;
    try {
      worktree.pointAt(worktree.gitDir);
      worktree.clearLeftovers();
      const isSwitched =
        scannedTree !== undefined && (await switchQuickly(this.#repository, worktree, scannedTree, commit));
      if (!isSwitched) await worktree.checkOut(commit);
      await worktree.clean(this.record.setupMade);
      for (const path of this.record.setupMade.filter((each) => each.endsWith(EMPTY_FOLDER_SUFFIX))) {
        mkdirSync(join(this.folder, path), { recursive: true });
      }
      return worktree;
    } catch {
      // Whatever broke it, a new one is sound; a fault of the machine shows again there.
      return this.#create(commit);
    }
  }

  /** Only git's entry for this worktree goes: `git worktree prune` would take the user's stale ones too. */
  async remove(): Promise<void> {
    await this.vacate();
    await removeFolder(this.folder);
    await this.#repository.git.attempt(["worktree", "remove", "--force", "--force", this.folder]);
    for (const suffix of [".tmp", ".scratch", ".git", ".excludes", ".json"]) {
      await removeFolder(`${this.folder}${suffix}`);
    }
    for (const suffix of [".tenant", ".job"]) rmSync(`${this.folder}${suffix}`, { force: true });
  }

  /** A link this short fits in its inode, so replacing it frees no disk block, which can take a millisecond. */
  #mark(name: string, jobFolder: string): void {
    replaceLink(relative(this.#places.state, jobFolder), `${this.folder}.${name}`);
  }

  #readMark(name: string): string | undefined {
    const target = readLink(`${this.folder}.${name}`);
    return target && join(this.#places.state, target);
  }

  async #create(commit: string): Promise<Worktree> {
    this.remember({ gitDir: undefined, setupKey: undefined, setupMade: [] });
    rmSync(`${this.folder}.tenant`, { force: true });
    const firstPort = this.record.firstPort ?? reservePorts(this.#places, `${this.folder}.json`);
    const worktree = await Worktree.add(this.#repository, this.folder, commit);
    await worktree.checkOut(commit);
    this.remember({ gitDir: worktree.gitDir, firstPort });
    return worktree;
  }
}
