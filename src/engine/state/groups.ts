/** Ids filed under keys, each under one key at most. */
export class Groups<Key> {
  readonly #members = new Map<Key, Set<string>>();
  readonly #keys = new Map<string, Key>();

  /** With no key, the id is taken out. */
  file(id: string, key: Key | undefined): void {
    const earlier = this.#keys.get(id);
    if (earlier === key) return;
    if (earlier !== undefined) this.#remove(id, earlier);
    if (key === undefined) return;
    this.#keys.set(id, key);
    this.#members.set(key, (this.#members.get(key) ?? new Set<string>()).add(id));
  }

  has(key: Key): boolean {
    return this.#members.has(key);
  }

  under(key: Key): string[] {
    return [...(this.#members.get(key) ?? [])];
  }

  /** Those that have members. */
  keys(): Iterable<Key> {
    return this.#members.keys();
  }

  #remove(id: string, key: Key): void {
    const members = this.#members.get(key);
    members?.delete(id);
    if (members?.size === 0) this.#members.delete(key);
    this.#keys.delete(id);
  }
}
