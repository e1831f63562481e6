export type Files = Record<string, string>;

interface Commit {
  parent?: string;
  tree: string;
  /** Stands for the trailers: the digest of the contract that the commit fulfils. */
  digest?: string;
}

/** A graph of commits with one parent each, and refs into it. */
export class Git {
  readonly refs = new Map<string, string>();
  readonly #commits = new Map<string, Commit>();

  /** A tree's name is its content, so equal trees are one tree. */
  commit(parent: string | undefined, files: Files, digest?: string) {
    const id = `c${this.#commits.size}`;
    const tree = JSON.stringify(files, Object.keys(files).sort());
    this.#commits.set(id, { parent, tree, digest });
    return id;
  }

  read(id: string): Commit {
    const commit = this.#commits.get(id);
    if (commit === undefined) throw new Error(`There is no commit ${id}.`);
    return commit;
  }

  files(id: string): Files {
    return JSON.parse(this.read(id).tree);
  }

  /** Oldest first, with the commit itself last. */
  history(id: string | undefined): string[] {
    return id === undefined ? [] : [...this.history(this.read(id).parent), id];
  }

  isAncestor(older: string, newer: string | undefined) {
    return this.history(newer).includes(older);
  }

  changedPaths({ base, commit }) {
    const [before, after] = [this.files(base), this.files(commit)];
    return Object.keys(after).filter((path) => before[path] !== after[path]);
  }

  /** A three-way merge, a whole file at a time. */
  replay(work, onto: string) {
    const [before, after, files] = [this.files(work.base), this.files(work.commit), this.files(onto)];
    const paths = this.changedPaths(work);
    const conflicts = paths.filter((path) => files[path] !== before[path] && files[path] !== after[path]);
    for (const path of paths) files[path] = after[path];
    return { files, conflicts };
  }
}
