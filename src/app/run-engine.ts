import { createLocalExecutor } from "../engine/local/local-executor.ts";
import { beatWhileRunning } from "../engine/own-run.ts";
import { runIdOf } from "../engine/run-names.ts";
import { type RunRequest, runTasks } from "../engine/run-tasks.ts";
import type { Operator } from "../gates/operator.ts";
import type { Repository } from "../git/repository.ts";
import type { Supervisor } from "../process/jobs/supervisor.ts";
import type { Host } from "./host.ts";
import type { Session } from "./session.ts";
import { type Choices, localSettingsOf, runSettingsOf } from "./settings.ts";
import { holdToWindows } from "./windows/hold-to-windows.ts";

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

/** Wires the engine to this machine, and runs one run attempt. The caller holds the run's lock. */
export async function runEngine(session: Session, host: Host, start: EngineStart): Promise<void> {
  const { journal, places } = session;
  const { source, target, specs, choices, repository, supervisor, operator, interrupt } = start;
  const run = runIdOf(source, target);
  const settings = await holdToWindows(session, start, runSettingsOf(choices, operator, host));
  const executor = createLocalExecutor({
    run,
    repository,
    places,
    supervisor,
    settings: localSettingsOf(choices),
  });
  const stopBeating = beatWhileRunning(places, run);
  return runTasks({
    source,
    target,
    specs,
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
