import { isPass } from "../../../src/core/evidence.ts";
import { type EngineEvent, tasksTouchedBy, usageIn } from "../../../src/engine/state/events.ts";
import { reduceRun, startRun } from "../../../src/engine/state/reduce-run.ts";
import { reduceTask } from "../../../src/engine/state/reduce-task.ts";
import type { ProviderState, RunRecord } from "../../../src/engine/state/run-record.ts";
import type { TaskRecord } from "../../../src/engine/state/task-record.ts";

const DAY_MS = 24 * 60 * 60 * 1000;

const throughJson = <T>(value: T): T => JSON.parse(JSON.stringify(value));

/** The events, and the tables made from them. It is all that a new runner knows. */
export class Journal {
  readonly entries: { event: EngineEvent; at: number }[] = [];
  readonly tasks = new Map<string, TaskRecord>();
  run: RunRecord;
  readonly #passes = new Set<string>();
  readonly #providers = new Map<string, ProviderState>();
  readonly #spentByDay = new Map<number, number>();
  readonly #observe;

  /** The observer sees each event once it is in the tables, with the run and its tasks as they were before. */
  constructor(observe) {
    this.#observe = observe;
  }

  append(events: EngineEvent[], at: number) {
    for (const event of throughJson(events)) {
      const touched = tasksTouchedBy(event);
      const before = { run: this.run, tasks: new Map(touched.map((id) => [id, this.tasks.get(id)])) };
      this.entries.push({ event, at });
      this.run = event.type === "run.start" ? startRun(this.run, event, at) : reduceRun(this.run, event, at);
      for (const id of touched) {
        const task = reduceTask(this.tasks.get(id), event, at);
        if (task === undefined) this.tasks.delete(id);
        else this.tasks.set(id, task);
      }
      this.#keepLedgers(event, at);
      this.#observe(event, before);
    }
  }

  load() {
    const tasks = [...this.tasks.values()].sort((a, b) => a.position - b.position);
    return this.run && throughJson({ run: this.run, tasks });
  }

  hasPassed(check: string, tree: string) {
    return this.#passes.has(`${check} ${tree}`);
  }

  parkedProviders(now: number) {
    return Object.fromEntries([...this.#providers].filter(([, { parkedUntil }]) => parkedUntil > now));
  }

  today(now: number) {
    const day = Math.floor(now / DAY_MS);
    return { date: `day ${day}`, spentUsd: this.#spentByDay.get(day) ?? 0 };
  }

  #keepLedgers(event: EngineEvent, at: number) {
    const cost = usageIn(event)?.costUsd;
    if (cost) this.#spentByDay.set(Math.floor(at / DAY_MS), this.today(at).spentUsd + cost);
    if (event.type === "check.ran" && isPass(event.evidence.verdict)) this.#passes.add(event.reuseKey);
    if (event.type === "provider.parked") {
      this.#providers.set(event.provider, { parkedUntil: event.until, strikes: event.strikes });
    }
  }
}
