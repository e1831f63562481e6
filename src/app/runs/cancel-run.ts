import { runLockFile } from "../../config/places.ts";
import { InputError } from "../../core/errors.ts";
import { attemptFolderOf } from "../../engine/run-names.ts";
import type { EngineEvent } from "../../engine/state/events.ts";
import { isUnfinished, type RunRecord } from "../../engine/state/run-record.ts";
import { attemptOf, isSettled } from "../../engine/state/task-record.ts";
import { findRun, findTask } from "../../engine/store/run-queries.ts";
import { startSupervisor } from "../../engine/transport/start-supervisor.ts";
import { requireOperator } from "../../gates/operator.ts";
import { openRepository } from "../../git/repository.ts";
import { withLock } from "../../journal/lock.ts";
import { requestStop } from "../../process/jobs/adopt-job.ts";
import { recallLink } from "../../remote/link.ts";
import type { Host } from "../host.ts";
import type { Session } from "../session.ts";
import { findBindingLink } from "../workers/keep-link.ts";
import { runEngine } from "./run-engine.ts";
import { NO_CREW } from "./settings.ts";

/** Returns once the run has ended: by its runner's hand or, if it has none, by this process's. */
export async function cancelRun(session: Session, run: RunRecord, host: Host): Promise<void> {
  const { journal, places } = session;
  refuseIfOver(run);
  journal.append<EngineEvent>(run.id, [{ type: "run.canceled" }]);

  await withLock(runLockFile(places, run.id), async () => {
    if (!isUnfinished(findRun(journal, run.id))) return;
    // Agents that a dead runner left are stopped, and their work saved. None is started.
    const repository = await openRepository(session.place);
    const supervisor = startSupervisor(places);
    const start = {
      ...run,
      choices: { config: {}, crew: { ...NO_CREW, link: findBindingLink(session, run.id) } },
      repository,
      supervisor,
      operator: requireOperator(places),
    };
    await runEngine(session, host, { ...start, interrupt: host.catchInterrupt() }).finally(() =>
      supervisor.close(),
    );
  });
}

export async function cancelTask({ journal, places }: Session, run: RunRecord, id: string): Promise<void> {
  const task = findTask(journal, run.id, id);
  if (isSettled(task))
    throw new InputError({
      message: `Task ${id} has already ended: ${task.state}.`,
      fix: "Run `pawl status` to see what has not.",
    });
  journal.append<EngineEvent>(run.id, [
    { type: "task.ended", task: id, state: "canceled", reason: "The operator canceled it." },
  ]);
  if (!task.isAttemptOpen) return;
  // Its runner may be dead.
  const folder = attemptFolderOf(places, run.id, id, attemptOf(task).id);
  const link = recallLink(places, run.id);
  if (link === undefined) requestStop(folder);
  else
    await (await import("../../remote/coordinator/stop-attempt.ts")).stopRemoteAttempt(link, places, folder);
}

function refuseIfOver(run: RunRecord): void {
  if (isUnfinished(run)) return;
  throw new InputError({
    message: `Run ${run.id} has already ended: ${run.ending?.outcome}.`,
    fix: "Run `pawl status` to see what has not.",
  });
}
