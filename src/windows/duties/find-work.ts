import { matchPlaces } from "../../config/match-places.ts";
import { InputError } from "../../core/errors.ts";
import { shortCommit } from "../../core/names.ts";
import { listTasks, readRun } from "../../engine/store/run-queries.ts";
import { diffTrees } from "../../git/trees.ts";
import type { Instance } from "../charter/expand-duty.ts";
import type { Assessment } from "../ledger/evaluate.ts";
import type { Finding } from "../ledger/proof.ts";
import { tipOf, type Window } from "../ledger/window.ts";
import { runOf } from "../observe/observe-window.ts";
import type { WindowSite } from "../site.ts";

/** Where the target stood when an instance's interval began. */
export function baselineOf({ moves, base }: Window, { eligibleAt }: Instance): string {
  return moves.findLast(({ at }) => at < eligibleAt)?.tip ?? base;
}

/** The first move of the target, since the interval began, that does what a write or commit duty asks. */
export async function findChange(
  site: WindowSite,
  window: Window,
  instance: Instance,
): Promise<Finding | undefined> {
  const { binding } = instance.duty;
  const from = baselineOf(window, instance);
  const isAsked = binding.kind === "file" ? matchPlaces([binding.path]) : undefined;
  const findAt = async ({ tip, at }: Window["moves"][number]): Promise<Finding | undefined> => {
    const changes = tip === from ? [] : await diffTrees(site.repository, from, tip);
    const found = { at, passed: true };
    if (isAsked === undefined) {
      const summary = `${window.target} moved to ${shortCommit(tip)}.`;
      return changes.length === 0
        ? undefined
        : { ...found, summary, basis: { kind: "change", from, to: tip } };
    }
    const { path = "", after } =
      changes.find((change) => isAsked(change.path) && change.after?.id !== change.before?.id) ?? {};
    const summary = `${path} changed in ${shortCommit(tip)}.`;
    return after && { ...found, summary, basis: { kind: "file", commit: tip, path, blob: after.id } };
  };

  // One comparison settles it, unless there is something to find.
  if ((await findAt({ tip: tipOf(window), at: 0 })) === undefined) return undefined;
  for (const move of window.moves.filter(({ at }) => at >= instance.eligibleAt)) {
    const finding = await findAt(move);
    if (finding !== undefined) return finding;
  }
  return undefined;
}

/** How the plan's latest run attempt ended, whoever started it, if that is news. */
export async function findPlanEnding(
  site: WindowSite,
  window: Window,
  instance: Assessment,
  plan: string,
): Promise<Finding | undefined> {
  const run = readRun(site.journal, runOf(site, window, instance) ?? "");
  if (run?.ending === undefined || run.endedAt === undefined || run.endedAt < instance.eligibleAt)
    return undefined;
  const { outcome, summary } = run.ending;
  const isKnown = instance.proofs.some(({ basis }) => basis.kind === "run" && basis.attempt === run.attempt);
  if (isKnown || !["success", "failed", "canceled"].includes(outcome)) return undefined;
  const passed = outcome === "success";
  if (passed && (await leavesTasksOut(site, run.id, plan))) return undefined;
  const tip = (passed ? run.head?.tip : undefined) ?? tipOf(window);
  return { basis: { kind: "run", run: run.id, attempt: run.attempt, tip }, at: run.endedAt, passed, summary };
}

/** As a run with `--only` does, or one that began before a task was added. */
async function leavesTasksOut(
  { journal, repository }: WindowSite,
  run: string,
  file: string,
): Promise<boolean> {
  const { readPlan } = await import("../../plans/read-plan.ts");
  const { selectTasks } = await import("../../plans/select-tasks.ts");
  const done = new Set(listTasks(journal, run).map(({ id }) => id));
  try {
    const { tasks } = selectTasks(await readPlan(file, { checkout: repository.root }), {});
    return tasks.some(({ id }) => !done.has(id));
  } catch (error) {
    // A plan's last task may be to put the plan away.
    if (error instanceof InputError) return false;
    throw error;
  }
}
