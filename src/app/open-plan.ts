import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { TaskSpec } from "../core/contract.ts";
import { locate } from "../core/errors.ts";
import type { Plan } from "../plans/plan.ts";
import { readPlan } from "../plans/read-plan.ts";
import { type Selection, selectTasks } from "../plans/select-tasks.ts";
import type { SelectionOptions } from "./options.ts";

export interface OpenedPlan extends Selection {
  file: string;
  plan: Plan;
}

/** Reads a plan, and picks the tasks to run. `warnings` has the reader's too. */
export async function openPlan(
  folder: string,
  checkout: string | undefined,
  options: SelectionOptions & { checks: boolean },
): Promise<OpenedPlan> {
  const file = locatePlan(folder, options.plan);
  const plan = await readPlan(file, { shownAs: options.plan, checkout });
  const selection = selectTasks(plan, options);
  const located = plan.warnings.map((warning) => locate({ ...warning, file: options.plan }));
  const tasks = options.checks ? selection.tasks : selection.tasks.map(withoutChecks);
  return { ...selection, file, plan, tasks, warnings: [...located, ...selection.warnings] };
}

/** A relative path starts at `--root`, or else where the user is. Every spelling of it names the same run. */
function locatePlan(folder: string, path: string): string {
  const file = [resolve(folder, path), resolve(path)].find((each) => existsSync(each));
  return file === undefined ? resolve(folder, path) : join(realpathSync(dirname(file)), basename(file));
}

function withoutChecks(spec: TaskSpec): TaskSpec {
  return { ...spec, contract: { ...spec.contract, checks: [] } };
}
