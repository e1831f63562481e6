import type { TaskSpec } from "../core/contract.ts";
import { InputError, type Problem } from "../core/errors.ts";
import { TaskIndex } from "./graph/task-index.ts";
import { walkInOrder } from "./graph/walk-in-order.ts";
import type { Plan, PlanTask } from "./plan.ts";

export interface SelectOptions {
  /** Ids, comma lists and ranges. */
  only?: string[];
  /** Leaves out the tasks that come before this one in the plan. */
  from?: string;
  /** Runs optional tasks too. */
  optional?: boolean;
}

interface PassedOver {
  id: string;
  reason: "ticked" | "optional" | "not selected";
}

export interface Selection {
  tasks: TaskSpec[];
  passedOver: PassedOver[];
  warnings: string[];
}

const MAX_IDS_SHOWN = 12;

/** The tasks that a run takes on. Order that passes through the others is kept. */
export function selectTasks(plan: Plan, options: SelectOptions = {}): Selection {
  const { only, from } = resolveOptions(plan, options);
  const reasons = new Map<string, PassedOver["reason"]>();
  for (const { id, done, optional } of plan.tasks) {
    if (done) reasons.set(id, "ticked");
    else if (only?.has(id) === false || from?.has(id) === false) reasons.set(id, "not selected");
    else if (optional && options.optional !== true && only === undefined) reasons.set(id, "optional");
  }
  const chosen = plan.tasks.filter((task) => !reasons.has(task.id));
  const needs = bridgeNeeds(plan.tasks, new Set(reasons.keys()));
  const tickedButNamed = [...(only ?? [])].filter((id) => reasons.get(id) === "ticked");
  return {
    tasks: chosen.map(({ id, contract, digest, wave }) => ({
      id,
      contract,
      digest,
      needs: needs.get(id) ?? [],
      ...(wave === undefined ? {} : { wave }),
    })),
    passedOver: [...reasons].map(([id, reason]) => ({ id, reason })),
    warnings: [
      ...tickedButNamed.map((id) => `Task ${id} is ticked, so it does not run. Untick it to run it again.`),
      ...chosen.flatMap((task) => warnOfMissing(task, reasons)),
    ],
  };
}

function warnOfMissing({ id, dependsOn }: PlanTask, reasons: Map<string, PassedOver["reason"]>): string[] {
  return dependsOn.flatMap((other) => {
    const reason = reasons.get(other);
    if (reason === undefined || reason === "ticked") return [];
    return [`Task ${id} depends on task ${other}, which is ${reason} and does not run.`];
  });
}

/** Replaces each need of a task that is passed over with what that task needs in turn. */
function bridgeNeeds(tasks: PlanTask[], passedOver: Set<string>): Map<string, string[]> {
  const bridged = new Map<string, string[]>();
  const byList = new Map<string[], string[]>();
  for (const { id, needs } of walkInOrder(tasks)) {
    const bridge = (need: string): string[] => (passedOver.has(need) ? (bridged.get(need) ?? []) : [need]);
    const list = byList.get(needs) ?? [...new Set(needs.flatMap(bridge))];
    byList.set(needs, list);
    bridged.set(id, list);
  }
  return bridged;
}

function resolveOptions(plan: Plan, options: SelectOptions): { only?: Set<string>; from?: Set<string> } {
  const ids = plan.tasks.map((task) => task.id);
  const index = new TaskIndex(ids);
  const problems: Problem[] = [];
  const insist = (found: string[], flag: string, name: string): string[] => {
    const known = ids.length > MAX_IDS_SHOWN ? `${ids[0]} to ${ids.at(-1)}` : ids.join(", ");
    const problem = {
      message: `${flag} "${name}" names no task of the plan.`,
      fix: `Use the plan's ids: ${known}.`,
    };
    if (found.length === 0) problems.push(problem);
    return found;
  };
  const names = (options.only ?? []).flatMap((list) => list.split(",")).map((name) => name.trim());
  const only = names.flatMap((name) => insist(findNamed(name, index), "--only", name));
  const from =
    options.from === undefined
      ? []
      : insist(index.range(options.from, ids.at(-1) ?? ""), "--from", options.from);
  if (problems.length > 0) throw new InputError(problems);
  return {
    only: only.length === 0 ? undefined : new Set(only),
    from: from.length === 0 ? undefined : new Set(from),
  };
}

/** Ids may hold dashes, so each dash is tried as the middle of a range. */
function findNamed(name: string, index: TaskIndex): string[] {
  if (index.has(name)) return index.find(name);
  const ranges = [...name.matchAll(/\.\.|[–-]/g)].map((dash) =>
    index.range(name.slice(0, dash.index).trim(), name.slice(dash.index + dash[0].length).trim()),
  );
  return ranges.find((range) => range.length > 0) ?? [];
}
