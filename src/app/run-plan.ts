import { messageOf } from "../core/errors.ts";
import { ownRun } from "../engine/own-run.ts";
import { listTasks } from "../engine/store/run-queries.ts";
import { startSupervisor } from "../engine/transport/start-supervisor.ts";
import { requireOperator } from "../gates/operator.ts";
import type { Host } from "./host.ts";
import type { RunOptions } from "./options.ts";
import { type Cleared, preflight } from "./preflight.ts";
import { prepareNotices } from "./prepare-notices.ts";
import { runEngine } from "./run-engine.ts";
import type { Session } from "./session.ts";

/** Runs a plan to its end, or follows the process that already does. Returns what preflight settled. */
export async function runPlan(session: Session, options: RunOptions, host: Host): Promise<Cleared> {
  const { places } = session;
  // Started first, so that it boots while preflight reads.
  const supervisor = startSupervisor(places);
  try {
    const cleared = await preflight(session, options, host);
    const { run, opened } = cleared;
    const withNotices = await prepareNotices(session, host, cleared, options);
    if (opened.tasks.length === 0) return cleared;

    const journal = session.createJournal();
    const interrupt = host.catchInterrupt();
    const lock = await ownRun(run, {
      journal,
      places,
      interrupt,
      listener: host.onEvent,
      onFollow: () => host.onRun(run, "follow"),
    });
    if (lock === undefined) return cleared;
    try {
      host.onRun(run, "own");
      const start = {
        ...cleared,
        specs: opened.tasks,
        supervisor,
        operator: requireOperator(places),
        interrupt,
      };
      await withNotices((onWrite) => runEngine(session, host, { ...start, onWrite }));
      if (options.tick) await tickLandedTasks(session, cleared, host);
    } finally {
      lock.release();
    }
    return cleared;
  } finally {
    await supervisor.close();
  }
}

async function tickLandedTasks({ journal }: Session, { run, opened }: Cleared, host: Host): Promise<void> {
  const { tickPlan } = await import("../plans/tick-plan.ts");
  const done = listTasks(journal, run).filter(({ state }) => state === "landed" || state === "verified");
  try {
    await tickPlan(opened.file, done);
  } catch (error) {
    // The work has landed all the same, and the commits say so.
    host.notify(`warning: the plan could not be ticked: ${messageOf(error)}`);
  }
}
