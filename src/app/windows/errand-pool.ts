import { deadlineOf, isForAgent } from "../../windows/ledger/instances.ts";
import type { Errand } from "../../windows/ledger/plan-work.ts";
import { performErrand, type Worker } from "./perform-errand.ts";

// Besides the plan, which has its own limit on agents.
const MOST_ERRANDS = 4;

/** The errands that a driver has under way, one of each duty at most. */
export class ErrandPool {
  readonly #running = new Map<string, { errand: Errand; stop: AbortController; ended: Promise<void> }>();
  readonly #faults: unknown[] = [];
  /** Whether an errand has ended since this was last cleared. */
  hasNews = false;

  get duties(): string[] {
    return [...this.#running.keys()];
  }

  /** Starts those that there is room for, the most pressing first. Throws if an errand could not be recorded. */
  start(worker: Omit<Worker, "signal">, errands: Errand[]): void {
    if (this.#faults.length > 0) throw this.#faults.shift();
    for (const errand of errands.toSorted(
      (one, other) => deadlineOf(one.instance) - deadlineOf(other.instance),
    )) {
      const others = [...this.#running.values()].filter((each) => !isPlan(each.errand));
      if (!isPlan(errand) && others.length >= MOST_ERRANDS) continue;
      const { dutyId } = errand.instance;
      const stop = new AbortController();
      const ended = performErrand({ ...worker, signal: stop.signal }, errand)
        .catch((fault: unknown) => this.#faults.push(fault))
        .then(() => {
          this.#running.delete(dutyId);
          this.hasNews = true;
        });
      this.#running.set(dutyId, { errand, stop, ended });
    }
  }

  /** A command runs on, to be recorded as late. An agent is not paid for past its deadline. */
  stopOverdue(now: number): void {
    for (const { errand, stop } of this.#running.values()) {
      const isCostly = isPlan(errand) || isForAgent(errand.instance.duty);
      if (isCostly && now > deadlineOf(errand.instance)) stop.abort("Its window's deadline has passed.");
    }
  }

  async stopAll(reason: string): Promise<void> {
    const running = [...this.#running.values()];
    for (const { stop } of running) stop.abort(reason);
    await Promise.all(running.map(({ ended }) => ended));
  }
}

function isPlan({ instance }: Errand): boolean {
  return instance.duty.binding.kind === "plan";
}
