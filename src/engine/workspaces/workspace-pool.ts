import type { Workspace } from "./workspace.ts";

/**
 * Lends workspaces to checks or reviews. Making one can take far longer than a check, so a borrower
 * first waits for as long as the last one took to make: never more than twice the cost of the best choice.
 */
export class WorkspacePool {
  readonly #open: (number: number) => Workspace;
  readonly #most: number;
  readonly #free: Workspace[] = [];
  readonly #waiting = new Set<(workspace: Workspace) => void>();
  #size = 0;
  #makingMs = 0;

  constructor(open: (number: number) => Workspace, most: number) {
    this.#open = open;
    this.#most = most;
  }

  /** `prepare` is timed apart from `work`, as the cost of a new workspace. */
  async lend<Ready, T>(
    prepare: (workspace: Workspace) => Promise<Ready>,
    work: (workspace: Workspace, ready: Ready) => Promise<T>,
  ): Promise<T> {
    const workspace = this.#free.pop() ?? (await this.#wait());
    try {
      const isNew = workspace.worktree === undefined;
      const began = performance.now();
      const ready = await prepare(workspace);
      if (isNew) this.#makingMs = performance.now() - began;
      return await work(workspace, ready);
    } finally {
      const [next] = this.#waiting;
      if (next === undefined) this.#free.push(workspace);
      else next(workspace);
    }
  }

  #wait(): Promise<Workspace> {
    return new Promise((resolve) => {
      const take = (workspace: Workspace): void => {
        clearTimeout(timer);
        this.#waiting.delete(take);
        resolve(workspace);
      };
      const timer = setTimeout(
        () => this.#size < this.#most && take(this.#open(++this.#size)),
        this.#makingMs,
      );
      this.#waiting.add(take);
    });
  }
}
