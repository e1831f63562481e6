import { join } from "node:path";
import { lockFile, type Places } from "../config/places.ts";
import type { Journal } from "../journal/journal.ts";
import { withLock } from "../journal/lock.ts";
import { readTextIfPresent, writeRecord } from "../process/files.ts";
import type { GitHubClient } from "../trackers/github/github-client.ts";
import { sightPull } from "../trackers/github/pull-requests.ts";
import type { Pull } from "./pull.ts";
import type { PullSettings } from "./pull-settings.ts";
import { listPulls, readPull, recordPull } from "./pull-store.ts";

// A pull request that waits for a person may do so for weeks.
const SLOWDOWN_AT_REST = 8;

interface Poller {
  journal: Journal;
  client: GitHubClient;
  places: Places;
  settings: PullSettings;
  now(): number;
}

const stampFile = ({ state }: Places): string => join(state, "pulls-polled");

function listWatched(journal: Journal): Pull[] {
  return listPulls(journal, { all: false }).filter(({ number }) => number !== undefined);
}

/** Undefined while there is nothing to watch. */
export function findNextPoll({ journal, places, settings, now }: Omit<Poller, "client">): number | undefined {
  const watched = listWatched(journal);
  if (watched.length === 0) return undefined;
  const polledAt = Number(readTextIfPresent(stampFile(places)) ?? 0);
  const isBusy = watched.some(({ standing }) => standing.state === "checking");
  // A stamp from the future means that the clock was set back.
  return polledAt > now() ? 0 : polledAt + settings.pollEvery * (isBusy ? 1 : SLOWDOWN_AT_REST);
}

/**
 * Looks at every open pull request of the repository, unless some process has done so lately. However many runs
 * wait, GitHub sees one poller, and each of them reads the result from the journal.
 */
export function pollPulls(poller: Poller): Promise<void> {
  const { journal, places, now } = poller;
  return withLock(lockFile(places, "pulls-poll"), async () => {
    if ((findNextPoll(poller) ?? Number.POSITIVE_INFINITY) > now()) return;
    writeRecord(stampFile(places), now());
    // One that cannot be read must not hide the others.
    const faults: unknown[] = [];
    for (const pull of listWatched(journal))
      await lookAt(poller, pull).catch((fault: unknown) => faults.push(fault));
    if (faults.length > 0) throw faults[0];
  });
}

/** Records what GitHub shows, if that is news. */
export async function lookAt(
  { journal, client, now }: Pick<Poller, "journal" | "client" | "now">,
  pull: Pull,
): Promise<void> {
  if (pull.number === undefined) return;
  const sighting = await sightPull(client, pull.number);
  journal.transaction(() => {
    const current = readPull(journal, pull.run);
    const { at: _at, ...known } = current?.sighting ?? { at: 0 };
    // Another process may have pushed, or merged, while the answer was on its way.
    const isOutdated = current?.described !== pull.described || current?.sighting?.state === "merged";
    if (!isOutdated && JSON.stringify(known) !== JSON.stringify(sighting))
      recordPull(journal, pull.run, { type: "pull.sighted", sighting }, now());
  });
}
