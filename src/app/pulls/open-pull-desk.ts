import { loadConfig } from "../../config/load-config.ts";
import { runBranchOf } from "../../engine/run-names.ts";
import { findRun } from "../../engine/store/run-queries.ts";
import { openRepository } from "../../git/repository.ts";
import type { PullDesk } from "../../pulls/desk.ts";
import type { Pull } from "../../pulls/pull.ts";
import { pullSettingsOf } from "../../pulls/pull-settings.ts";
import { fetchBase } from "../../pulls/remote-branch.ts";
import { readSpecs } from "../../pulls/revisions.ts";
import { connectGitHub } from "../../trackers/github/github-client.ts";
import { remoteOf } from "../../trackers/github/locate-github.ts";
import type { Host } from "../host.ts";
import { overrideConfig } from "../options.ts";
import { chooseAgents } from "../preflight/choose-agents.ts";
import { chooseChecks } from "../preflight/choose-checks.ts";
import { chooseCopies } from "../preflight/choose-copies.ts";
import { confirmNotCheckedOut } from "../preflight/choose-target.ts";
import { openQueue } from "../queues/open-queue.ts";
import type { TickFlags } from "../queues/tick-flags.ts";
import { runWithSupervisor } from "../runs/run-engine.ts";
import type { Session } from "../session.ts";
import { findBreach } from "../windows/hold-to-windows.ts";

/** Reads the config afresh, so that leave to merge counts only while it stands there. */
export async function openPullDesk(session: Session, host: Host, interrupt: AbortSignal): Promise<PullDesk> {
  const { journal, places, place } = session;
  const config = await loadConfig(place.root);
  const desk: PullDesk = {
    journal,
    client: await connectGitHub({ config, places, root: place.root }),
    remote: { name: remoteOf(config.github), repository: await openRepository(place), places },
    settings: pullSettingsOf(config),
    now: Date.now,
    interrupt,
    notify: host.notify,
    vetMerge(changes) {
      const breach = findBreach(journal, changes);
      const fix = "Run `pawl pr watch` once the window has closed.";
      return breach === undefined
        ? undefined
        : { message: `It was not merged, as it changes ${breach}.`, fix };
    },
    runAgain: (pull) => runAgain(session, host, desk, pull),
  };
  return desk;
}

/** The engine does the rest: it moves the work onto a base that has moved, does a revision, and checks the whole. */
async function runAgain(
  session: Session,
  host: Host,
  { remote, interrupt }: PullDesk,
  pull: Pull,
): Promise<void> {
  const { journal, place } = session;
  const { repository } = remote;
  const { source, target } = findRun(journal, pull.run);
  const flags: TickFlags = pull.flags;
  const own =
    pull.queue === undefined
      ? await loadConfig(place.root)
      : (await openQueue(session, { queue: pull.queue, config: flags.config })).config;
  const config = {
    ...overrideConfig(own, flags),
    protect: [...(own.protect ?? []), ...(pull.protect ?? [])],
  };
  const specs = readSpecs(journal, pull.run);

  await confirmNotCheckedOut(repository, runBranchOf(pull.run));
  await fetchBase(remote, pull.base);
  const choices = {
    config,
    crew: await chooseAgents(config, flags, specs),
    commands: await chooseChecks(repository, config, target),
    copies: await chooseCopies(repository, config.copy ?? [], { notify: host.notify }),
    planPath: pull.planPath,
    confirmsActions: pull.confirmsActions,
  };
  const start = { source, target, specs, choices, repository, interrupt };
  await runWithSupervisor(session, { ...host, confirm: undefined }, start);
}
