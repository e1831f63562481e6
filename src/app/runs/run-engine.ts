import { MOST_JOBS } from "../../config/amount-schemas.ts";
import { runLockFile } from "../../config/places.ts";
import { beatWhileRunning } from "../../engine/own-run.ts";
import { baseOf, runIdOf } from "../../engine/run-names.ts";
import { type RunRequest, runTasks } from "../../engine/run-tasks.ts";
import { startSupervisor } from "../../engine/transport/start-supervisor.ts";
import { type Operator, requireOperator } from "../../gates/operator.ts";
import type { Repository } from "../../git/repository.ts";
import { withLock } from "../../journal/lock.ts";
import type { Supervisor } from "../../process/jobs/supervisor.ts";
import { guardCi } from "../../pulls/revisions.ts";
import type { Host } from "../host.ts";
import { specsForPull } from "../pulls/order-pull.ts";
import type { Session } from "../session.ts";
import { holdToWindows } from "../windows/hold-to-windows.ts";
import { keepLink, refuseMove } from "../workers/keep-link.ts";
import { openExecutor } from "../workers/open-executor.ts";
import { type Choices, DEFAULT_JOBS, runSettingsOf } from "./settings.ts";

export interface EngineStart {
  source: string;
  target: string;
  specs?: RunRequest["specs"];
  onWrite?: RunRequest["onWrite"];
  choices: Choices;
  repository: Repository;
  supervisor: Supervisor;
  operator: Operator;
  interrupt: AbortSignal;
}

/** Wires the engine to this machine or to workers, and runs one run attempt. The caller holds the run's lock. */
export async function runEngine(session: Session, host: Host, start: EngineStart): Promise<void> {
  const { journal, places } = session;
  const { source, target, specs, choices, repository, supervisor, operator, interrupt } = start;
  const run = runIdOf(source, target);
  // A copy of a remote's branch moves only by a fetch.
  const isForPull = baseOf(target) !== undefined;
  const own = runSettingsOf(isForPull ? { ...choices, holds: true } : choices, operator, host);
  if (isForPull) own.guards.push(guardCi);
  const settings = await holdToWindows(session, start, own);
  const { link } = choices.crew;
  refuseMove(session, run, link);
  const executor = await openExecutor(choices, {
    ...{ run, repository, places, supervisor, giveUp: interrupt, notify: host.notify },
    // Unless the user set a limit, a run keeps busy whichever workers there are.
    onRoster(workers) {
      const offered = workers.reduce((sum, { jobs }) => sum + jobs, 0);
      settings.policy.jobs = choices.config.jobs ?? Math.min(offered || DEFAULT_JOBS, MOST_JOBS);
    },
  });
  await keepLink(session, { run, link, repository }, host.notify);
  const stopBeating = beatWhileRunning(places, run);
  return runTasks({
    source,
    target,
    specs: isForPull ? specsForPull(journal, run, specs, choices) : specs,
    settings,
    repository,
    places,
    journal,
    executor,
    listener: host.onEvent,
    onWrite: start.onWrite,
    interrupt,
  }).finally(stopBeating);
}

/** The same for a caller that has neither the run's lock nor a supervisor. */
export async function runUnderLock(
  session: Session,
  host: Host,
  start: Omit<EngineStart, "supervisor" | "operator">,
): Promise<void> {
  const lockFile = runLockFile(session.places, runIdOf(start.source, start.target));
  await withLock(lockFile, () => runWithSupervisor(session, host, start));
}

export async function runWithSupervisor(
  session: Session,
  host: Host,
  start: Omit<EngineStart, "supervisor" | "operator">,
): Promise<void> {
  const operator = requireOperator(session.places);
  const supervisor = startSupervisor(session.places);
  try {
    await runEngine(session, host, { ...start, supervisor, operator });
  } finally {
    await supervisor.close();
  }
}
