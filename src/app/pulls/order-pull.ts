import type { TaskSpec } from "../../core/contract.ts";
import { count, oneLine } from "../../core/text.ts";
import { runBranchOf } from "../../engine/run-names.ts";
import type { RunRequest } from "../../engine/run-tasks.ts";
import type { Journal } from "../../journal/journal.ts";
import type { PullOrder, PullWish } from "../../pulls/pull.ts";
import { recordPull } from "../../pulls/pull-store.ts";
import { markProgress, withRevisions } from "../../pulls/revisions.ts";
import type { Choices } from "../runs/settings.ts";

const LONGEST_TITLE = 200;

/**
 * The tasks of a run that lands as a pull request. The engine calls this in the transaction that starts the run
 * attempt, so no work is ever done that a later process does not know to push.
 */
export function specsForPull(
  journal: Journal,
  run: string,
  given: RunRequest["specs"],
  choices: Choices,
): RunRequest["specs"] {
  return () => {
    const specs = typeof given === "function" ? given() : given;
    if (specs === undefined) return undefined;
    if (choices.pull !== undefined) {
      const order = drawUpOrder(run, specs, choices, choices.pull);
      recordPull(journal, run, { type: "pull.ordered", order, ...markProgress(journal, run) }, Date.now());
    }
    return withRevisions(journal, run, specs);
  };
}

/** A revision is held to the same bounds as the run. */
function drawUpOrder(run: string, specs: TaskSpec[], choices: Choices, wish: PullWish): PullOrder {
  const { config, planPath, confirmsActions } = choices;
  const others = specs.length > 1 ? `, and ${count(specs.length - 1, "more task")}` : "";
  return {
    ...{ branch: runBranchOf(run), planPath, confirmsActions, protect: config.protect, ...wish },
    title: oneLine(wish.title ?? `${specs[0]?.contract.title}${others}`, LONGEST_TITLE),
    flags: { ...wish.flags, budget: config.budget?.run },
  };
}
