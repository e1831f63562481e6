import { lockFile, type Places } from "../config/places.ts";
import { digestOf } from "../core/digest.ts";
import { withLock } from "../journal/lock.ts";

/** The lock that a tick holds. Ticks of different parts, or of different windows, do not wait for each other. */
export function tickLockFile(places: Places, part: string, window: string): string {
  return lockFile(places, `tick-${part}-${digestOf([window])}`);
}

/**
 * One tick runs and one waits; later callers share the waiting one. So every caller gets the result of an
 * evaluation that began after it asked. Keep one serializer, at module level, for each kind of tick.
 * A tick must not call its own serializer.
 */
export class TickSerializer<Result> {
  /** By lock file: the tick that has not begun yet. */
  readonly #waiting = new Map<string, Promise<Result>>();
  /** By lock file: the tick that was asked for last. */
  readonly #last = new Map<string, Promise<unknown>>();

  /** `evaluate` runs under the lock, which serializes it with other processes too. */
  run(lockFile: string, evaluate: () => Promise<Result>): Promise<Result> {
    const waiting = this.#waiting.get(lockFile);
    if (waiting !== undefined) return waiting;

    const begin = async (): Promise<Result> => {
      this.#waiting.delete(lockFile);
      return evaluate();
    };
    const turn = this.#last.get(lockFile) ?? Promise.resolve();
    const tick = turn.then(() => withLock(lockFile, begin));
    const forget = (): void => {
      if (this.#waiting.get(lockFile) === tick) this.#waiting.delete(lockFile);
      if (this.#last.get(lockFile) === ended) this.#last.delete(lockFile);
    };
    const ended = tick.then(forget, forget);
    this.#waiting.set(lockFile, tick);
    this.#last.set(lockFile, ended);
    return tick;
  }
}
