import type { CiCheck, CiState } from "../trackers/github/read-ci.ts";
import type { PullSettings } from "./pull-settings.ts";

/** `absent`: no CI has passed or failed. `overdue`: it has not finished in time. */
export interface CiVerdict {
  is: "pending" | "passed" | "failed" | "unrun" | "absent" | "overdue";
  /** The checks that make it so. */
  names: string[];
}

// CI that has not begun after this many times `settle` is taken to be absent.
const SETTLES_TO_BEGIN = 4;

interface CiFacts {
  checks: CiCheck[];
  pushedAt: number;
  changedAt: number;
}

export function judgeCi(
  { checks, pushedAt, changedAt }: CiFacts,
  settings: PullSettings,
  now: number,
): CiVerdict {
  const named = (state: CiState): string[] =>
    checks.filter((each) => each.state === state).map(({ name }) => name);
  const missing = settings.requiredChecks.filter((name) => !checks.some((each) => each.name === name));
  // A clock that was set back must not make the wait endless.
  const since = (time: number): number => Math.abs(now - time);
  const isLate = since(pushedAt) >= settings.ciTimeout;

  // All of them first, so that one revision hears of every failure.
  if (named("pending").length > 0 && !isLate) return { is: "pending", names: named("pending") };
  if (named("failed").length > 0) return { is: "failed", names: named("failed") };
  const awaited = [...named("pending"), ...missing];
  if (awaited.length > 0) return { is: isLate ? "overdue" : "pending", names: awaited };
  const unrun = [
    ...named("unrun"),
    ...named("skipped").filter((name) => settings.requiredChecks.includes(name)),
  ];
  if (unrun.length > 0) return { is: "unrun", names: unrun };

  // A quick check may pass before a slow one has even been announced.
  const passed = named("passed");
  if (passed.length > 0)
    return { is: since(changedAt) >= settings.settle ? "passed" : "pending", names: passed };
  const mayBegin = settings.ci && since(pushedAt) < SETTLES_TO_BEGIN * settings.settle;
  return { is: mayBegin ? "pending" : "absent", names: [] };
}
