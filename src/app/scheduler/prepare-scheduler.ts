import { startDetached } from "../detached/start-detached.ts";
import type { Session } from "../session.ts";
import { Scheduler, type SchedulerParts } from "./scheduler.ts";
import { CHORE_SOURCES } from "./sources.ts";

interface Wiring extends Pick<SchedulerParts, "jobs" | "log" | "halt"> {
  /** Asks the children to stop. Without it they outlive the scheduler. */
  interrupt?: AbortSignal;
}

/** The scheduler of this machine: the real clock, every source, and real child processes. */
export function prepareScheduler(session: Session, { interrupt, ...parts }: Wiring): Scheduler {
  return new Scheduler({
    ...parts,
    session,
    sources: CHORE_SOURCES,
    now: Date.now,
    async runOrder(order) {
      const start = await startDetached(session, order, interrupt);
      return start.state === "done" ? start.output : start.ended;
    },
  });
}
