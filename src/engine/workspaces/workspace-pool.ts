import type { Workspace } from "./workspace.ts";

// One for tasks and one for the merge queue always pay off.
const FEWEST = 2;

/**
 * Lends workspaces to checks or reviews. Making one can take far longer than a check, so a borrower first
 * waits for as long as the last one took to make. And while git's own work takes most of each loan,
 * the machine is the limit and another workspace would not help.
 */
export class WorkspacePool {
  readonly #open: (number: number) => Workspace;
  readonly #most: number;
  readonly #free: Workspace[] = [];
  readonly #waiting = new Set<(workspace: Workspace) => void>();
  readonly #workingSince = new Map<Workspace, number>();
  #size = 0;
  /** How long each took the last time. */
  #makingMs = 0;
  #preparingMs = 0;
  #workingMs = 0;

  constructor(open: (number: number) => Workspace, most: number) {
    this.#open = open;
    this.#most = most;
  }

  async lend<Ready, T>(
    prepare: (workspace: Workspace) => Promise<Ready>,
    work: (workspace: Workspace, ready: Ready) => Promise<T>,
  ): Promise<T> {
    const workspace = this.#free.pop() ?? (await this.#wait());
    try {
      const isNew = workspace.worktree === undefined;
      const began = performance.now();
      const ready = await prepare(workspace);
      const prepared = performance.now();
      if (isNew) this.#makingMs = prepared - began;
      else this.#preparingMs = prepared - began;

      this.#workingSince.set(workspace, prepared);
      const result = await work(workspace, ready);
      this.#workingMs = performance.now() - prepared;
      return result;
    } finally {
      this.#workingSince.delete(workspace);
      const [next] = this.#waiting;
      if (next === undefined) this.#free.push(workspace);
      else next(workspace);
    }
  }

  #wait(): Promise<Workspace> {
    return new Promise((resolve) => {
      const take = (workspace: Workspace): void => {
        clearInterval(timer);
        this.#waiting.delete(take);
        resolve(workspace);
      };
      const timer = setInterval(
        () => this.#isWorthGrowing() && take(this.#open(++this.#size)),
        Math.max(this.#makingMs, 1),
      );
      this.#waiting.add(take);
    });
  }

  #isWorthGrowing(): boolean {
    if (this.#size < FEWEST) return true;
    if (this.#size >= this.#most) return false;
    const longestAtWorkMs = performance.now() - Math.min(...this.#workingSince.values());
    const workMs = Math.max(this.#workingMs, longestAtWorkMs);
    const outweighsGit = workMs > 2 * this.#preparingMs;
    const repaysMaking = 4 * workMs > this.#makingMs;
    return outweighsGit && repaysMaking;
  }
}
