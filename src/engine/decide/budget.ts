import { taskBudgetKey } from "../state/run-record.ts";
import type { TaskRecord } from "../state/task-record.ts";
import type { Situation } from "./situation.ts";

export const DAY_BUDGET_PREFIX = "budget:day:";

export interface Allowance {
  /** The key of the gate that opens when it is spent. */
  key: string;
  scope: "task" | "run" | "day";
  limitUsd: number;
  spentUsd: number;
  leftUsd: number;
}

/** The budget with the least left in it, of those that apply to the task. */
export function tightestBudget(
  { state, policy, today }: Pick<Situation, "state" | "policy" | "today">,
  task: TaskRecord,
): Allowance | undefined {
  const accounts = [
    { scope: "task", key: taskBudgetKey(task.id), spentUsd: task.spentUsd },
    { scope: "run", key: "budget:run", spentUsd: state.run.spentUsd },
    { scope: "day", key: `${DAY_BUDGET_PREFIX}${today.date}`, spentUsd: today.spentUsd },
  ] as const;

  const allowances = accounts.flatMap((account) => {
    const limitUsd = policy.budget[account.scope];
    if (limitUsd === undefined) return [];
    const ceilingUsd = Math.max(limitUsd, state.run.ceilings[account.key] ?? 0);
    return { ...account, limitUsd, leftUsd: ceilingUsd - account.spentUsd };
  });
  return allowances.sort((a, b) => a.leftUsd - b.leftUsd)[0];
}

export function isSpent({ leftUsd }: Allowance): boolean {
  // Sums of cents are not exact in floating point.
  return leftUsd < 1e-9;
}
