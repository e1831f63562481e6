import { messageOf } from "../../core/errors.ts";
import { createMask } from "../../core/secrets.ts";
import { oneLine } from "../../core/text.ts";
import type { Order } from "../detached/messages.ts";
import type { Session } from "../session.ts";
import { chooseChores, isRepeat, type Listed, type Try } from "./choose-chores.ts";
import type { ChoreSource } from "./chore.ts";
import { HEARTBEAT_MS, type PassRecord } from "./scheduler-state.ts";

const LONGEST_FAULT = 500;

export interface SchedulerParts {
  session: Session;
  sources: ChoreSource[];
  jobs: number;
  now(): number;
  /** Does an order in a child process, to its end. */
  runOrder(order: Order): Promise<unknown>;
  log(line: string): void;
  /** Cuts brief chores short. */
  halt: AbortSignal;
}

/** Starts the chores that are due. All that it remembers can be lost: the journal says what is due. */
export class Scheduler {
  readonly parts: SchedulerParts;
  /** Whether a chore has ended since the latest pass began. */
  hasNews = false;
  readonly #startedAt: number;
  readonly #running = new Map<string, Listed & { ended: Promise<void> }>();
  readonly #tries = new Map<string, Try>();
  readonly #sourceFaults = new Map<string, string>();

  constructor(parts: SchedulerParts) {
    this.parts = parts;
    this.#startedAt = parts.now();
  }

  /** The chores under way, each with the promise of its end. */
  get running(): (Listed & { ended: Promise<void> })[] {
    return [...this.#running.values()];
  }

  /** Lists every source's chores, and starts those that are due and wanted. It does not wait for them. */
  async pass(
    isWanted: (listed: Listed) => boolean = () => true,
    onEnded: (listed: Listed, fault?: string) => void = () => {},
  ): Promise<PassRecord & { nextWakeAt: number }> {
    const { jobs, sources, halt } = this.parts;
    this.hasNews = false;
    // As it is before the listing: a chore that ends meanwhile was listed as it stood before its work.
    const running = new Map(this.#running);
    const now = this.parts.now();
    const listed = (await Promise.all(sources.map((source) => this.#list(source, now)))).flat();
    this.#forgetUnlisted(listed);

    const { start, nextAt } = chooseChores({
      listed: listed.filter(isWanted),
      running,
      tries: this.#tries,
      jobs,
      now,
    });
    for (const each of halt.aborted ? [] : start) this.#start(each, onEnded);
    return {
      pid: process.pid,
      startedAt: this.#startedAt,
      heartbeatAt: now,
      nextWakeAt: Math.min(nextAt, now + HEARTBEAT_MS),
      sources: sources.map(({ name }) => ({ name, fault: this.#sourceFaults.get(name) })),
      chores: listed.map(({ source, chore: { id, dueAt } }) => {
        return { id, source, dueAt, isRunning: this.#running.has(id), fault: this.#tries.get(id)?.fault };
      }),
    };
  }

  async #list(source: ChoreSource, now: number): Promise<Listed[]> {
    const { name } = source;
    try {
      const chores = await source.list({ session: this.parts.session, now });
      this.#sourceFaults.delete(name);
      return chores.map((chore) => ({ source: name, chore }));
    } catch (error) {
      const fault = describeFault(error);
      if (this.#sourceFaults.get(name) !== fault)
        this.parts.log(`error: the chores of ${name} cannot be listed: ${fault}`);
      this.#sourceFaults.set(name, fault);
      return [];
    }
  }

  #forgetUnlisted(listed: Listed[]): void {
    const ids = new Set(listed.map(({ chore }) => chore.id));
    for (const id of this.#tries.keys()) if (!ids.has(id) && !this.#running.has(id)) this.#tries.delete(id);
  }

  #start(listed: Listed, onEnded: (listed: Listed, fault?: string) => void): void {
    const { id, dueAt } = listed.chore;
    const last = this.#tries.get(id);
    const repeats = isRepeat(listed.chore, last) ? last.repeats + 1 : 0;
    const ended = this.#perform(listed).then((fault) => {
      if (fault !== undefined && fault !== last?.fault) this.parts.log(`error: ${id} failed: ${fault}`);
      this.#tries.set(id, { dueAt, endedAt: this.parts.now(), repeats, fault });
      this.#running.delete(id);
      this.hasNews = true;
      onEnded(listed, fault);
    });
    this.#running.set(id, { ...listed, ended });
  }

  /** Returns why it failed. */
  async #perform({ chore }: Listed): Promise<string | undefined> {
    const { session, now, runOrder, halt } = this.parts;
    try {
      await ("order" in chore ? runOrder(chore.order) : chore.perform({ session, now: now(), halt }));
      return undefined;
    } catch (error) {
      return describeFault(error);
    }
  }
}

/** Masked here, as the process that reads it may not know the same secrets. */
function describeFault(error: unknown): string {
  return oneLine(createMask(process.env)(messageOf(error)), LONGEST_FAULT);
}
