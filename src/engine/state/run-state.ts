import type { TaskSpec } from "../../core/contract.ts";
import { type EngineEvent, tasksTouchedBy } from "./events.ts";
import { reduceRun } from "./reduce-run.ts";
import { reduceTask } from "./reduce-task.ts";
import type { RunRecord } from "./run-record.ts";
import { isDone, type TaskRecord } from "./task-record.ts";

/** What the journal's tables hold of one run. */
export interface SavedRun {
  run: RunRecord;
  tasks: TaskRecord[];
}

/** A run in its owner's memory. It changes only by events, through the same reducers as the tables. */
export class RunState {
  run: RunRecord;
  readonly tasks: Map<string, TaskRecord>;
  readonly #specs = new Map<string, TaskSpec>();
  readonly #active = new Map<string, TaskRecord>();

  constructor({ run, tasks }: SavedRun) {
    this.run = run;
    this.tasks = new Map();
    for (const task of tasks) this.#store(task.id, task);
  }

  apply(event: EngineEvent, at: number): void {
    this.run = reduceRun(this.run, event, at);
    if (event.type === "task.defined") this.#specs.set(event.task, event.spec);
    for (const id of tasksTouchedBy(event)) this.#store(id, reduceTask(this.tasks.get(id), event, at));
  }

  /** The tasks that decisions are about: all but those that have landed or were verified. */
  active(): TaskRecord[] {
    return [...this.#active.values()];
  }

  task(id: string): TaskRecord {
    const task = this.tasks.get(id);
    if (task === undefined) throw new Error(`Run ${this.run.id} has no task ${id}.`);
    return task;
  }

  spec(id: string): TaskSpec {
    const spec = this.#specs.get(id);
    if (spec === undefined) throw new Error(`Run ${this.run.id} has no contract for task ${id}.`);
    return spec;
  }

  /** Undefined for a task that left the run while its attempt was open. */
  findSpec(id: string): TaskSpec | undefined {
    return this.#specs.get(id);
  }

  areNeedsMet(id: string): boolean {
    return this.spec(id).needs.every((need) => isDone(this.task(need)));
  }

  #store(id: string, task: TaskRecord | undefined): void {
    if (task === undefined) this.tasks.delete(id);
    else this.tasks.set(id, task);

    const isAtRest =
      task === undefined || ((task.state === "landed" || task.state === "verified") && !task.isAttemptOpen);
    if (isAtRest) this.#active.delete(id);
    else this.#active.set(id, task);
  }
}
