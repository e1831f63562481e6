import type { TaskSpec } from "../../core/contract.ts";
import { messageOf } from "../../core/errors.ts";
import { ownRun } from "../../engine/own-run.ts";
import { listTasks } from "../../engine/store/run-queries.ts";
import { startSupervisor } from "../../engine/transport/start-supervisor.ts";
import { requireOperator } from "../../gates/operator.ts";
import { applyAmendments } from "../../plans/run/plan-orders.ts";
import type { Host } from "../host.ts";
import { prepareNotices } from "../notices/prepare-notices.ts";
import type { RunOptions } from "../options.ts";
import { type Cleared, preflight } from "../preflight/preflight.ts";
import { followPull } from "../pulls/follow-pull.ts";
import type { Session } from "../session.ts";
import { rememberStart } from "../steering/remember-start.ts";
import { type EngineStart, runEngine } from "./run-engine.ts";

/** Runs a plan to its end, or follows the process that already does. Returns what preflight settled. */
export async function runPlan(
  session: Session,
  options: RunOptions,
  host: Host,
  clear = preflight,
): Promise<Cleared> {
  // Started first, so that it boots while preflight reads.
  const supervisor = startSupervisor(session.places);
  try {
    const cleared = await clear(session, options, host);
    const withNotices = await prepareNotices(session, host, cleared, options);
    if (cleared.opened.tasks.length === 0) return cleared;

    session.createJournal();
    // Around the run's lock, so that the last notices keep no other start of the plan waiting.
    await withNotices(async (onWrite) => {
      const interrupt = host.catchInterrupt();
      await ownAndRun(session, host, { cleared, options, supervisor, onWrite, interrupt });
      await followPull(session, host, { run: cleared.run, waits: options.wait !== false, interrupt });
    });
    return cleared;
  } finally {
    await supervisor.close();
  }
}

interface PlanStart extends Pick<EngineStart, "supervisor" | "onWrite" | "interrupt"> {
  cleared: Cleared;
  options: RunOptions;
}

async function ownAndRun(
  session: Session,
  host: Host,
  { cleared, options, interrupt, ...start }: PlanStart,
): Promise<void> {
  const { journal, places } = session;
  const { run, opened } = cleared;
  const lock = await ownRun(run, {
    journal,
    places,
    interrupt,
    listener: host.onEvent,
    onFollow: () => host.onRun(run, "follow"),
  });
  if (lock === undefined) return;
  try {
    host.onRun(run, "own");
    const operator = requireOperator(places);
    rememberStart(session, cleared, options);
    const specs = (): TaskSpec[] => opened.tasks.map((spec) => applyAmendments(journal, run, spec));
    await runEngine(session, host, { ...cleared, ...start, specs, operator, interrupt });
    if (options.tick) await tickLandedTasks(session, cleared, host);
  } finally {
    lock.release();
  }
}

async function tickLandedTasks({ journal }: Session, { run, opened }: Cleared, host: Host): Promise<void> {
  const { tickPlan } = await import("../../plans/tick-plan.ts");
  const doneTasks = listTasks(journal, run).filter(({ state }) => state === "landed" || state === "verified");
  const ids = new Set(doneTasks.map(({ id }) => id));
  // By the plan's own digests, which an amendment does not change.
  const done = opened.tasks.filter(({ id }) => ids.has(id));
  try {
    await tickPlan(opened.file, done);
  } catch (error) {
    // The work has landed all the same, and the commits say so.
    host.notify(`warning: the plan could not be ticked: ${messageOf(error)}`);
  }
}
