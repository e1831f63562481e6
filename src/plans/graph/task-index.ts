/** Finds tasks by the names that people give them: an id, a parent's number, or the two ends of a range. */
export class TaskIndex {
  private readonly ids: string[];
  private readonly positions = new Map<string, number>();
  private readonly below = new Map<string, number[]>();

  constructor(ids: string[]) {
    this.ids = ids;
    for (const [position, id] of ids.entries()) {
      const key = id.toLowerCase();
      this.positions.set(key, position);
      for (const dot of key.matchAll(/\./g)) {
        const parent = key.slice(0, dot.index);
        const leaves = this.below.get(parent) ?? [];
        leaves.push(position);
        this.below.set(parent, leaves);
      }
    }
  }

  /** The task with this id, or else the tasks numbered below it. Empty when there is neither. */
  find(name: string): string[] {
    return this.positionsOf(name).flatMap((position) => this.ids[position] ?? []);
  }

  has(name: string): boolean {
    return this.positionsOf(name).length > 0;
  }

  /** Both ends and all between them in the plan. Empty when an end is unknown or the range runs backwards. */
  range(from: string, to: string): string[] {
    const first = this.positionsOf(from)[0];
    const last = this.positionsOf(to).at(-1);
    return first === undefined || last === undefined ? [] : this.ids.slice(first, last + 1);
  }

  private positionsOf(name: string): number[] {
    const key = name.toLowerCase();
    const position = this.positions.get(key);
    return position === undefined ? (this.below.get(key) ?? []) : [position];
  }
}
