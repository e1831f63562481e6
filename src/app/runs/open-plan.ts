import { AGENT_NAMES } from "../../agents/registry.ts";
import type { Contract, TaskSpec } from "../../core/contract.ts";
import { locate } from "../../core/errors.ts";
import type { Plan } from "../../plans/plan.ts";
import { readPlan } from "../../plans/read-plan.ts";
import { type Selection, selectTasks } from "../../plans/select-tasks.ts";
import type { SelectionOptions } from "../options.ts";
import { locatePlan } from "./locate-plan.ts";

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
  const roles = plan.dialect === "yaml" ? [] : selection.tasks.filter(namesRole);
  const specs = selection.tasks.map((spec) =>
    roles.includes(spec) ? amend(spec, { agent: undefined }) : spec,
  );
  const tasks = options.checks ? specs : specs.map((spec) => amend(spec, { checks: [] }));
  const ignored = roles.map(
    ({ id, contract }) =>
      `Task ${id} names "${contract.agent}", which is no agent that Pawl knows; the run's agent does it.`,
  );
  return { ...selection, file, plan, tasks, warnings: [...located, ...selection.warnings, ...ignored] };
}

/** Plans written for other tools use the field for a role, such as `backend-developer`. */
function namesRole({ contract }: TaskSpec): boolean {
  return contract.agent !== undefined && !AGENT_NAMES.includes(contract.agent);
}

function amend(spec: TaskSpec, change: Partial<Contract>): TaskSpec {
  return { ...spec, contract: { ...spec.contract, ...change } };
}
