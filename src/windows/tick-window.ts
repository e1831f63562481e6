import { admitNatively } from "./admission/record-admission.ts";
import { commitStep } from "./commit-step.ts";
import { attendInstance } from "./duties/attend-duties.ts";
import { announceMode } from "./enforcement/announce-mode.ts";
import { readMode } from "./enforcement/enforce.ts";
import { advance } from "./ledger/advance.ts";
import type { Evaluation } from "./ledger/evaluate.ts";
import { isClosed, isLive } from "./ledger/window.ts";
import { noteLandings } from "./observe/note-landings.ts";
import { needsAdmission, observeWindow } from "./observe/observe-window.ts";
import { settleRequests } from "./requests/settle-requests.ts";
import { ledgerLockFile, loadRecord, type WindowSite } from "./site.ts";
import { TickSerializer } from "./tick-serializer.ts";

// One proof or transition may make another duty ready. A chain is never longer than the order at close.
const MOST_ROUNDS = 8;

const ticks = new TickSerializer<Evaluation>();

/** Collects proofs, does what is brief, and moves the window as far as it may go. Long work is the driver's. */
export function tickWindow(site: WindowSite): Promise<Evaluation> {
  return ticks.run(ledgerLockFile(site), async () => {
    if (!isLive(loadRecord(site).state) || announceMode(site) === "off") return observeWindow(site);
    settleRequests(site);
    for (let round = 1; ; round++) {
      const { evaluation, isSettled } = await takeRound(site);
      if (isSettled || round === MOST_ROUNDS || !isLive(evaluation.window.state)) return evaluation;
    }
  });
}

async function takeRound(site: WindowSite): Promise<{ evaluation: Evaluation; isSettled: boolean }> {
  // Read before anything is looked at, so that a proof which came in time is found before its deadline is judged.
  const now = site.now();
  const before = await collectProofs(site, now);
  const isEnforced = readMode(site, now) === "enforced";
  let step = advance(before.evaluation, isEnforced);
  if (site.recent !== undefined && isClosed(step.evaluation.window.state)) {
    // No window ends on a remembered answer.
    step = advance(await observeWindow({ ...site, recent: undefined }, now), isEnforced);
    site.recent.clear();
  }
  commitStep(site, before.evaluation.window, step);
  const hasMoved = step.events.some(({ type }) => type === "window.moved");
  return { evaluation: step.evaluation, isSettled: !hasMoved && !before.hasNews };
}

/** The caller holds the window's lock. */
export async function collectProofs(
  site: WindowSite,
  now: number,
): Promise<{ evaluation: Evaluation; hasNews: boolean }> {
  await noteLandings(site);
  const evaluation = await observeWindow(site, now);
  const { window } = evaluation;
  if (!isLive(window.state)) return { evaluation, hasNews: false };
  if (needsAdmission(window)) admitNatively(site, window.id, window.charter);

  const { seq } = site.journal.head();
  const begun = evaluation.instances.filter(({ eligibleAt }) => eligibleAt <= now);
  for (const instance of begun) await attendInstance(site, evaluation, instance);
  const hasNews = site.journal.read(window.id, seq).length > 0;
  return { evaluation: hasNews ? await observeWindow(site, now) : evaluation, hasNews };
}
