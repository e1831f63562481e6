import { SECOND } from "../../core/duration.ts";
import { describeAbsence } from "../describe-absence.ts";
import type { Introduction } from "../protocol.ts";
import { isServed, listWorkers } from "../roster.ts";
import type { Server } from "../temporal/server.ts";

const TICK_MS = SECOND;
const STALE_MS = 30 * SECOND;

export interface RosterListeners {
  notify(line: string): void;
  onRoster?(workers: Introduction[]): void;
}

/** Watches who serves while a run goes on, and says so when work waits for a worker that is not there. */
export class Lookout {
  readonly #server: Server;
  readonly #listeners: RosterListeners;
  readonly #underWay = new Set<{ label?: string }>();
  #missed: (string | undefined)[] = [];
  #workers: Introduction[] = [];
  #listedAt = Number.NEGATIVE_INFINITY;
  #timer: NodeJS.Timeout | undefined;
  #isStopped = false;

  constructor(server: Server, listeners: RosterListeners) {
    this.#server = server;
    this.#listeners = listeners;
    this.#tick();
  }

  async during<T>(label: string | undefined, work: () => Promise<T>): Promise<T> {
    const entry = { label };
    this.#underWay.add(entry);
    return work().finally(() => this.#underWay.delete(entry));
  }

  stop(): void {
    this.#isStopped = true;
    clearTimeout(this.#timer);
  }

  async #tick(): Promise<void> {
    const isDue = this.#findUnserved().length > 0 || performance.now() - this.#listedAt > STALE_MS;
    // This only informs. A fault of the server's shows in the work itself.
    const workers = isDue ? await listWorkers(this.#server).catch(() => undefined) : undefined;
    if (this.#isStopped) return;
    if (workers !== undefined) this.#take(workers);
    this.#timer = setTimeout(() => this.#tick(), TICK_MS);
  }

  #take(workers: Introduction[]): void {
    this.#workers = workers;
    this.#listedAt = performance.now();
    this.#listeners.onRoster?.(workers);
    const unserved = this.#findUnserved();
    for (const label of unserved.filter((each) => !this.#missed.includes(each)))
      this.#listeners.notify(`warning: ${describeAbsence(this.#server.link, label)} The work waits for it.`);
    this.#missed = unserved;
  }

  #findUnserved(): (string | undefined)[] {
    const labels = new Set([...this.#underWay].map(({ label }) => label));
    return [...labels].filter((label) => !isServed(this.#workers, label));
  }
}
