import type { TaskSpec } from "../../core/contract.ts";
import { Groups } from "./groups.ts";
import { listDependents, measurePaths } from "./task-graph.ts";
import { hasFailed, isDone, isSettled, type TaskRecord } from "./task-record.ts";

/** How many of the tasks that one task needs are not done, and how many of those did not make it. */
interface Needs {
  unmet: number;
  failed: number;
}

/**
 * Which tasks may start and which never will, for one graph of tasks. It follows each change of a task,
 * so that the cost of a decision does not grow with the plan.
 */
export class Agenda {
  readonly #tasks: ReadonlyMap<string, TaskRecord>;
  readonly #specs: ReadonlyMap<string, TaskSpec>;
  readonly #dependents: Map<string, string[]>;
  readonly #paths: Map<string, number>;
  readonly #needs = new Map<string, Needs>();
  readonly #unsettledByWave = new Groups<number>();
  #openWave = Number.POSITIVE_INFINITY;
  readonly #ready: TaskRecord[] = [];
  /** The records that are in `#ready`, as they were when they were put there. */
  readonly #listed = new Map<string, TaskRecord>();
  readonly #doomed = new Set<string>();

  constructor(tasks: ReadonlyMap<string, TaskRecord>, specs: ReadonlyMap<string, TaskSpec>) {
    this.#tasks = tasks;
    this.#specs = specs;
    this.#dependents = listDependents(specs.values());
    this.#paths = measurePaths(specs, this.#dependents);
    for (const id of specs.keys()) this.#needs.set(id, { unmet: 0, failed: 0 });
    for (const task of tasks.values()) {
      this.#countAsNeed(task, 1);
      this.#fileByWave(task);
    }
    this.#openWave = this.#lowestWave();
    for (const id of tasks.keys()) this.#review(id);
  }

  /** Pending, with needs met, in the open wave. Repairs come first, then the longest path, then plan order. */
  get ready(): readonly TaskRecord[] {
    return this.#ready;
  }

  /** Those that need a task that did not make it. One that is at work is left to finish first. */
  get doomed(): string[] {
    return [...this.#doomed];
  }

  areNeedsMet(id: string): boolean {
    return this.#needs.get(id)?.unmet === 0;
  }

  follow(before: TaskRecord, task: TaskRecord): void {
    if (isDone(before) !== isDone(task) || hasFailed(before) !== hasFailed(task)) {
      this.#countAsNeed(before, -1);
      this.#countAsNeed(task, 1);
      for (const id of this.#dependents.get(task.id) ?? []) this.#review(id);
      this.#followWave(task);
    }
    this.#review(task.id);
  }

  #countAsNeed(task: TaskRecord, sign: 1 | -1): void {
    for (const id of this.#dependents.get(task.id) ?? []) {
      const needs = this.#needs.get(id);
      if (needs !== undefined && !isDone(task)) needs.unmet += sign;
      if (needs !== undefined && hasFailed(task)) needs.failed += sign;
    }
  }

  #fileByWave(task: TaskRecord): void {
    this.#unsettledByWave.file(task.id, isSettled(task) ? undefined : this.#specs.get(task.id)?.wave);
  }

  #followWave(task: TaskRecord): void {
    const wave = this.#specs.get(task.id)?.wave;
    const wasOpen = this.#openWave;
    this.#fileByWave(task);
    if (wave === undefined || (wave >= wasOpen && this.#unsettledByWave.has(wasOpen))) return;

    // The open wave is over, or a task of an earlier one has come back.
    this.#openWave = this.#lowestWave();
    for (const changed of [wasOpen, this.#openWave]) {
      for (const id of this.#unsettledByWave.under(changed)) this.#review(id);
    }
  }

  #lowestWave(): number {
    return Math.min(...this.#unsettledByWave.keys());
  }

  #review(id: string): void {
    const listed = this.#listed.get(id);
    if (listed !== undefined) this.#ready.splice(this.#placeOf(listed), 1);
    this.#listed.delete(id);
    this.#doomed.delete(id);

    const task = this.#tasks.get(id);
    if (task === undefined || isSettled(task) || task.state === "running") return;
    if (this.#needs.get(id)?.failed) this.#doomed.add(id);
    if (!this.#isReady(task)) return;
    this.#ready.splice(this.#placeOf(task), 0, task);
    this.#listed.set(id, task);
  }

  #isReady({ id, state, isAttemptOpen }: TaskRecord): boolean {
    const wave = this.#specs.get(id)?.wave ?? this.#openWave;
    return state === "pending" && !isAttemptOpen && wave <= this.#openWave && this.areNeedsMet(id);
  }

  /** By bisection: where the task is in `#ready`, or where it belongs. */
  #placeOf(task: TaskRecord): number {
    let low = 0;
    let high = this.#ready.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.#compare(this.#ready[middle] ?? task, task) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  #compare(a: TaskRecord, b: TaskRecord): number {
    return (
      Number(b.invocations > 0) - Number(a.invocations > 0) ||
      (this.#paths.get(b.id) ?? 1) - (this.#paths.get(a.id) ?? 1) ||
      a.position - b.position ||
      // Bisection needs an order without ties. Not `localeCompare`, whose first call takes 8 ms.
      Number(a.id > b.id) - Number(a.id < b.id)
    );
  }
}
