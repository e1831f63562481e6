import type { Order } from "../../src/app/detached/messages.ts";
import type { ChoreSource } from "../../src/app/scheduler/chore.ts";
import { Scheduler } from "../../src/app/scheduler/scheduler.ts";
import { sessionOf } from "../server/rig.ts";
import type { Project } from "../support/project.ts";

/** A real scheduler and journal, under a clock that only the test moves. */
export function schedulerOf(
  project: Project,
  sources: ChoreSource[],
  runOrder = async (_order: Order): Promise<unknown> => {},
) {
  const session = sessionOf(project);
  const clock = { now: 1_700_000_000_000 };
  const log: string[] = [];
  const stop = new AbortController();
  const scheduler = new Scheduler({
    session,
    sources,
    runOrder,
    jobs: 2,
    now: () => clock.now,
    log: (line) => log.push(line),
    halt: stop.signal,
  });
  /** Moves the clock on, and makes passes until nothing more comes of them. */
  async function advance(afterMs = 0) {
    clock.now += afterMs;
    for (;;) {
      const record = await scheduler.pass();
      if (scheduler.running.length === 0 && !scheduler.hasNews) return record;
      await Promise.all(scheduler.running.map(({ ended }) => ended));
    }
  }
  return { session, journal: session.journal, scheduler, clock, log, stop, advance };
}
