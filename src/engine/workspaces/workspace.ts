import { mkdirSync } from "node:fs";
import type { Places } from "../../config/places.ts";
import type { Repository } from "../../git/repository.ts";
import { Worktree } from "../../git/worktree.ts";
import { listFolder, readRecord, writeRecord } from "../../process/files.ts";
import { adoptJob } from "../../process/jobs/adopt-job.ts";
import { removeFolder } from "../../process/remove-folder.ts";
import { PORTS_PER_WORKSPACE, reservePorts } from "./ports.ts";

/** Kept beside the workspace, for the next runner. */
export interface WorkspaceRecord {
  gitDir?: string;
  firstPort?: number;
  /** The inputs that setup last succeeded on, and the paths that it made. */
  setupKey?: string;
  setupMade: string[];
  /** The folder of the last job that ran here. */
  lastJob?: string;
  /** The folder of the attempt whose files these are. */
  tenant?: string;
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

  /** Waits for the job that a dead runner may have left running here. */
  vacate(): Promise<unknown> {
    const { lastJob } = this.record;
    this.#vacated ??= lastJob === undefined ? Promise.resolve() : adoptJob(lastJob);
    return this.#vacated;
  }

  /** Leaves exactly the commit's files, and what setup made. */
  async reset(commit: string): Promise<Worktree> {
    await this.vacate();
    for (const folder of [this.temp, this.scratch]) {
      if (listFolder(folder).length > 0) await removeFolder(folder);
      mkdirSync(folder, { recursive: true });
    }
    const { worktree } = this;
    if (worktree === undefined) return this.#create(commit);
    try {
      worktree.pointAt(worktree.gitDir);
      worktree.clearLeftovers();
      await worktree.checkOut(commit);
      await worktree.clean(this.record.setupMade);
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
    for (const suffix of [".tmp", ".scratch", ".git", ".excludes", ".json"])
      await removeFolder(`${this.folder}${suffix}`);
  }

  async #create(commit: string): Promise<Worktree> {
    this.remember({ gitDir: undefined, setupKey: undefined, setupMade: [], tenant: undefined });
    const firstPort = this.record.firstPort ?? reservePorts(this.#places, `${this.folder}.json`);
    const worktree = await Worktree.add(this.#repository, this.folder, commit);
    await worktree.checkOut(commit);
    this.remember({ gitDir: worktree.gitDir, firstPort });
    return worktree;
  }
}
