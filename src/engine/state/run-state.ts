import type { TaskSpec } from "../../core/contract.ts";
import { Agenda } from "./agenda.ts";
import { type EngineEvent, tasksTouchedBy } from "./events.ts";
import { Groups } from "./groups.ts";
import { reduceRun } from "./reduce-run.ts";
import { reduceTask } from "./reduce-task.ts";
import type { RunRecord } from "./run-record.ts";
import { isDone, type TaskRecord, type TaskState } from "./task-record.ts";

/** What the journal's tables hold of one run. */
export interface SavedRun {
  run: RunRecord;
  tasks: TaskRecord[];
}

/** A run in its owner's memory. It changes only by events, through the same reducers as the tables. */
export class RunState {
  run: RunRecord;
  readonly #tasks = new Map<string, TaskRecord>();
  readonly #specs = new Map<string, TaskSpec>();
  readonly #byState = new Groups<TaskState>();
  readonly #byBatch = new Groups<number>();
  readonly #open = new Set<string>();
  #agenda?: Agenda;

  constructor({ run, tasks }: SavedRun) {
    this.run = run;
    for (const task of tasks) this.#store(task.id, task);
  }

  apply(event: EngineEvent, at: number): void {
    this.run = reduceRun(this.run, event, at);
    if (event.type === "task.defined") this.#specs.set(event.task, event.spec);
    if (event.type === "task.removed") this.#specs.delete(event.task);
    // The graph has changed, so the agenda is drawn up again when it is next wanted.
    if (event.type === "task.defined" || event.type === "task.removed") this.#agenda = undefined;
    for (const id of tasksTouchedBy(event)) this.#store(id, reduceTask(this.tasks.get(id), event, at));
  }

  get tasks(): ReadonlyMap<string, TaskRecord> {
    return this.#tasks;
  }

  get agenda(): Agenda {
    this.#agenda ??= new Agenda(this.#tasks, this.#specs);
    return this.#agenda;
  }

  inState(...states: TaskState[]): TaskRecord[] {
    return states.flatMap((state) => this.#byState.under(state)).map((id) => this.task(id));
  }

  withOpenAttempt(): TaskRecord[] {
    return [...this.#open].map((id) => this.task(id));
  }

  integratedIn(batch: number): TaskRecord[] {
    return this.#byBatch.under(batch).map((id) => this.task(id));
  }

  areAllDone(): boolean {
    return [...this.#byState.keys()].every((state) => isDone({ state }));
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
    return this.agenda.areNeedsMet(id);
  }

  #store(id: string, task: TaskRecord | undefined): void {
    const before = this.#tasks.get(id);
    if (task === undefined) this.#tasks.delete(id);
    else this.#tasks.set(id, task);
    if (task?.isAttemptOpen) this.#open.add(id);
    else this.#open.delete(id);
    this.#byState.file(id, task?.state);
    this.#byBatch.file(id, task?.integratedInBatch);
    if (before !== undefined && task !== undefined) this.#agenda?.follow(before, task);
  }
}
