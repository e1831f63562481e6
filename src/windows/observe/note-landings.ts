import { branchRef, isReachable, resolveCommit } from "../../git/refs.ts";
import { isClosed, tipOf, type WindowOccurrence, type WindowRecord } from "../ledger/window.ts";
import { loadRecord, type WindowSite, writeWindow } from "../site.ts";
import { listSightings } from "../store/window-queries.ts";

/** Records where the target has moved, and the landings and failures that trigger duties. Any run's count. */
export async function noteLandings(site: WindowSite): Promise<void> {
  const window = loadRecord(site);
  if (isClosed(window.state)) return;
  // The tip first: a landing that comes in between is then left whole for the next tick.
  const tip = (await resolveCommit(site.repository, branchRef(window.target))) ?? tipOf(window);
  const occurrences = await listNewOccurrences(site, window, tip);
  const landings = occurrences.filter(({ event }) => event === "landing");
  const moves = [...landings, { tip, at: site.now() }]
    .map((move) => ({ tip: move.tip, at: move.at }))
    .filter((move, index, all) => move.tip !== (all[index - 1]?.tip ?? tipOf(window)));
  if (moves.length + occurrences.length > 0)
    writeWindow(site, [{ type: "window.observed", moves, occurrences }]);
}

async function listNewOccurrences(
  { journal, repository }: WindowSite,
  window: WindowRecord,
  tip: string,
): Promise<WindowOccurrence[]> {
  if (window.startedAt === undefined) return [];
  const known = new Set(window.occurrences.map(({ key }) => key));
  const occurrences: WindowOccurrence[] = [];
  for (const { target, ...sighting } of listSightings(journal, window.startedAt)) {
    if (target !== window.target || known.has(sighting.key)) continue;
    const reached = sighting.tip ?? tip;
    if (await isReachable(repository, reached, tip)) occurrences.push({ ...sighting, tip: reached });
  }
  return occurrences;
}
