import { runLockFile } from "../../config/places.ts";
import { type EvidenceOrder, type Findings, gatherEvidence } from "../../engine/judging/gather-evidence.ts";
import { runIdOf } from "../../engine/run-names.ts";
import { startSupervisor } from "../../engine/transport/start-supervisor.ts";
import { openRepository } from "../../git/repository.ts";
import { withLock } from "../../journal/lock.ts";
import { refuseSecretsIn } from "../../queues/stored-commands.ts";
import { chooseLink } from "../../remote/choose-link.ts";
import type { Host } from "../host.ts";
import type { Session } from "../session.ts";
import { openExecutor } from "../workers/open-executor.ts";
import { type Choices, NO_CREW } from "./settings.ts";

/** Runs checks on a commit, here or on workers, with no agent, and journals the evidence. The journal must exist. */
export async function checkCommit(
  session: Session,
  choices: Pick<Choices, "config" | "commands" | "copies">,
  order: EvidenceOrder,
  signal: AbortSignal,
  notify: Host["notify"],
): Promise<Findings> {
  const { journal, places } = session;
  const repository = await openRepository(session.place);
  const { temporal } = choices.config;
  const link = temporal?.address ? await chooseLink(repository.git, temporal.address, temporal) : undefined;
  if (link !== undefined)
    refuseSecretsIn([...order.checks.map(({ command }) => command), choices.config.setup]);
  // Workspaces are claimed in a run's name, by whoever holds its lock.
  const run = runIdOf("evidence", order.stream);
  return withLock(runLockFile(places, run), async () => {
    const supervisor = startSupervisor(places);
    try {
      const start = { run, repository, places, supervisor, giveUp: signal, notify };
      const executor = await openExecutor({ ...choices, crew: { ...NO_CREW, link } }, start);
      return await gatherEvidence({ journal, repository, executor }, order, signal).finally(() =>
        executor.close({ hasUnsavedWork: false }),
      );
    } finally {
      await supervisor.close();
    }
  });
}
