import { matchPlaces } from "../../config/match-places.ts";
import { shortCommit } from "../../core/names.ts";
import { count, listSome } from "../../core/text.ts";
import type { Repository } from "../../git/repository.ts";
import type { Assessment, Evaluation } from "../ledger/evaluate.ts";
import { isReady } from "../ledger/plan-work.ts";
import { tipOf, type Window } from "../ledger/window.ts";
import { readAnswerOf } from "../observe/requery-proof.ts";
import { type WindowSite, writeWindow } from "../site.ts";
import { prove } from "./prove.ts";
import { askOperator, withdrawGate } from "./window-gates.ts";

interface Touch {
  commit: string;
  paths: string[];
}

/**
 * Searches the target's history for what a "never modify" duty forbids. The landing guard keeps Pawl's own commits
 * clear of it, but anybody can commit to the branch, and only the operator can say who did.
 */
export async function attendGuard(
  site: WindowSite,
  evaluation: Evaluation,
  instance: Assessment,
  patterns: string[],
): Promise<void> {
  const { window } = evaluation;
  const { id, proofs, record } = instance;
  if (window.startedAt === undefined || proofs.some(({ passed, requery }) => !passed || requery.holds))
    return;
  const range = { kind: "guard", from: window.base, to: tipOf(window) } as const;
  const conclude = (passed: boolean, summary: string, gate?: string): void =>
    prove(site, window, id, { basis: { ...range, gate }, at: site.now(), passed, summary });

  let gate = record.lastTry?.gate;
  const said = gate === undefined ? undefined : readAnswerOf(site, window, gate);
  if (said?.isApproved === false) return conclude(false, "The operator says that it was breached.", gate);

  if ((record.lastTry?.tip ?? window.base) !== range.to) {
    const touches = await listTouches(site.repository, range, patterns);
    const landed = touches.find(({ commit }) => window.occurrences.some(({ key }) => commit.startsWith(key)));
    if (landed !== undefined) return conclude(false, `Pawl landed ${describeTouch(landed)}.`);
    const current = touches.length === 0 ? undefined : askWhoseTheyAre(site, window, instance, touches);
    if (current !== gate) withdrawGate(site, gate);
    gate = current;
    writeWindow(site, [{ type: "duty.tried", id, tip: range.to, gate }]);
  }
  if (!isReady(instance, evaluation)) return;
  if (gate === undefined) conclude(true, `No commit changed ${patterns.join(" or ")}.`);
  else if (readAnswerOf(site, window, gate)?.isApproved)
    conclude(true, `Only the operator's own commits changed ${patterns.join(" or ")}.`, gate);
}

async function listTouches(
  { git }: Repository,
  { from, to }: { from: string; to: string },
  patterns: string[],
): Promise<Touch[]> {
  const isGuarded = matchPlaces(patterns);
  const flags = ["--first-parent", "--diff-merges=first-parent", "--no-renames", "--no-show-signature"];
  const log = await git.text(["log", ...flags, "--name-only", "-z", "--format=%x00%x00%H", `${from}..${to}`]);
  return log.split(/\0{2,}(?=[0-9a-f]{40,}\0)/).flatMap((entry) => {
    const [commit = "", ...changed] = entry.split(/\0\n?/);
    const paths = changed.filter((path) => path !== "" && isGuarded(path));
    return paths.length === 0 ? [] : { commit, paths };
  });
}

function askWhoseTheyAre(
  site: WindowSite,
  window: Window,
  { id, duty }: Assessment,
  touches: Touch[],
): string {
  return askOperator(site, window, {
    kind: "window-breach",
    content: [id, touches],
    question: `${count(touches.length, "commit")} that Pawl did not land went against "${duty.statement}" Was that your own doing?`,
    detail: touches.map(describeTouch).join("\n"),
    onApprove: "they are yours, so the duty stands",
    onReject: "the duty was breached, and the window fails",
  });
}

function describeTouch({ commit, paths }: Touch): string {
  return `${shortCommit(commit)}, which changes ${listSome(paths)}`;
}
