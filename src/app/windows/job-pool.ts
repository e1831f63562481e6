import { deadlineOf, isForAgent } from "../../windows/ledger/instances.ts";
import type { Job } from "../../windows/ledger/plan-work.ts";
import { performJob, type Worker } from "./perform-job.ts";

// Besides the plan, which has its own limit on agents.
const MOST_JOBS = 4;

/** The jobs that a driver has under way, one of each duty at most. */
export class JobPool {
  readonly #running = new Map<string, { job: Job; stop: AbortController; ended: Promise<void> }>();
  readonly #faults: unknown[] = [];
  /** Whether a job has ended since this was last cleared. */
  hasNews = false;

  get duties(): string[] {
    return [...this.#running.keys()];
  }

  /** Starts those that there is room for, the most pressing first. Throws if a job could not be recorded. */
  start(worker: Omit<Worker, "signal">, jobs: Job[]): void {
    if (this.#faults.length > 0) throw this.#faults.shift();
    for (const job of jobs.toSorted((one, other) => deadlineOf(one.instance) - deadlineOf(other.instance))) {
      const others = [...this.#running.values()].filter((each) => !isPlan(each.job));
      if (!isPlan(job) && others.length >= MOST_JOBS) continue;
      const { dutyId } = job.instance;
      const stop = new AbortController();
      const ended = performJob({ ...worker, signal: stop.signal }, job)
        .catch((fault: unknown) => this.#faults.push(fault))
        .then(() => {
          this.#running.delete(dutyId);
          this.hasNews = true;
        });
      this.#running.set(dutyId, { job, stop, ended });
    }
  }

  /** A command runs on, to be recorded as late. An agent is not paid for past its deadline. */
  stopOverdue(now: number): void {
    for (const { job, stop } of this.#running.values()) {
      const isCostly = isPlan(job) || isForAgent(job.instance.duty);
      if (isCostly && now > deadlineOf(job.instance)) stop.abort("Its window's deadline has passed.");
    }
  }

  async stopAll(reason: string): Promise<void> {
    const running = [...this.#running.values()];
    for (const { stop } of running) stop.abort(reason);
    await Promise.all(running.map(({ ended }) => ended));
  }
}

function isPlan({ instance }: Job): boolean {
  return instance.duty.binding.kind === "plan";
}
