import type { Phase } from "../watcher.ts";
import type { Ending, Limits } from "./job.ts";

// A longer gap between two ticks means that the machine slept, which counts against no limit.
const LONGEST_TICK_MS = 1000;

/** Counts a job's time, and says when a limit is reached. */
export class JobClock {
  readonly #limits: Limits;
  #wallMs = 0;
  #idleMs = 0;
  #graceMs = 0;

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  noteProgress(): void {
    this.#idleMs = 0;
  }

  tick(elapsedMs: number, phase: Phase): Ending | undefined {
    const step = Math.min(elapsedMs, LONGEST_TICK_MS);
    this.#wallMs += step;
    this.#idleMs = phase === "working" ? this.#idleMs + step : 0;
    this.#graceMs = phase === "finished" ? this.#graceMs + step : 0;

    const { wallMs, idleMs = Number.POSITIVE_INFINITY, graceMs } = this.#limits;
    if (phase === "hopeless") return "hopeless";
    if (phase === "finished") return this.#graceMs >= graceMs || this.#wallMs >= wallMs ? "grace" : undefined;
    if (this.#wallMs >= wallMs) return "timeout";
    return this.#idleMs >= idleMs ? "idle" : undefined;
  }
}
