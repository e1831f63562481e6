import { runLockFile } from "../config/places.ts";
import { type EvidenceOrder, type Findings, gatherEvidence } from "../engine/judging/gather-evidence.ts";
import { createLocalExecutor } from "../engine/local/local-executor.ts";
import { runIdOf } from "../engine/run-names.ts";
import { startSupervisor } from "../engine/transport/start-supervisor.ts";
import { openRepository } from "../git/repository.ts";
import { withLock } from "../journal/lock.ts";
import type { Session } from "./session.ts";
import { type Choices, localSettingsOf, NO_CREW } from "./settings.ts";

/** Runs checks on a commit on this machine, with no agent, and journals the evidence. The journal must exist. */
export async function checkCommit(
  session: Session,
  choices: Pick<Choices, "config" | "commands" | "copies">,
  order: EvidenceOrder,
  signal: AbortSignal,
): Promise<Findings> {
  const { journal, places } = session;
  const repository = await openRepository(session.place);
  // Workspaces are claimed in a run's name, by whoever holds its lock.
  const run = runIdOf("evidence", order.stream);
  return withLock(runLockFile(places, run), async () => {
    const supervisor = startSupervisor(places);
    try {
      const settings = localSettingsOf({ ...choices, crew: NO_CREW });
      const executor = createLocalExecutor({ run, repository, places, supervisor, settings });
      return await gatherEvidence({ journal, repository, executor }, order, signal).finally(() =>
        executor.close({ hasUnsavedWork: false }),
      );
    } finally {
      await supervisor.close();
    }
  });
}
