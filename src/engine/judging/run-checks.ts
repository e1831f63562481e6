import { type Check, describeCheck } from "../../core/contract.ts";
import { digestOf } from "../../core/digest.ts";
import { isPass } from "../../core/evidence.ts";
import type { Failure } from "../../core/failure.ts";
import type { CheckResult } from "../executor.ts";
import type { RunContext, RunSettings } from "../run-context.ts";
import { findBlockedCheck } from "./check-failures.ts";

/** Checks that run in order in one workspace, as a later one may use what an earlier one built. */
type Suite = Check[];

export interface ChecksOrder {
  commit: string;
  tree: string;
  /** For the journal: why they run, and for which task. */
  purpose: string;
  task?: string;
  /** Tasks' own checks. They run first, and the repository's run only if they pass. */
  own: Suite[];
  isOwnOnly?: boolean;
  /** Run the repository's checks even after one of the tasks' own has failed. */
  isExhaustive?: boolean;
  /** The repository's checks that may be red. */
  tolerated?: string[];
  /** For commands that may have effects: a failure gets no second try. */
  isOnce?: boolean;
}

export interface ChecksOutcome {
  /** What kept the checks from a verdict: their setup, or a permission that one of them lacks. */
  setupFailure?: Failure;
  /** What did not pass, the tolerated aside. */
  failures: CheckResult[];
  /** The tolerated checks that did not pass. */
  stillRed: string[];
}

/** Gathers evidence on one tree. The repository's checks always start from a clean workspace. */
export async function runChecks(
  context: RunContext,
  order: ChecksOrder,
  signal: AbortSignal,
): Promise<ChecksOutcome> {
  const own = await runSuites(context, order, order.own, [], signal);
  if (own.setupFailure !== undefined || order.isOwnOnly || (own.failures.length > 0 && !order.isExhaustive))
    return own;

  const shared = await runSuites(context, order, [repositoryChecks(context)], order.tolerated ?? [], signal);
  return { ...shared, failures: [...own.failures, ...shared.failures] };
}

export function repositoryChecks({ state, settings }: Pick<RunContext, "state" | "settings">): Suite {
  return settings.checks.filter((check) => !state.run.droppedChecks.includes(describeCheck(check)));
}

/** The part of a run's context that checks need. */
interface CheckContext extends Pick<RunContext, "executor" | "passes" | "note"> {
  settings: Pick<RunSettings, "environmentKey" | "confirms">;
}

export async function runSuites(
  context: CheckContext,
  order: Pick<ChecksOrder, "commit" | "tree" | "purpose" | "task" | "isOnce">,
  suites: Suite[],
  tolerated: string[],
  signal: AbortSignal,
): Promise<ChecksOutcome> {
  const keyOf = ({ command, folder, runsOn = "" }: Check): string =>
    digestOf([order.tree, command, folder, context.settings.environmentKey + runsOn], 32);
  const hasPassed = (check: Check): boolean => context.passes.has(keyOf(check));
  const distinct = new Map(suites.map((suite) => [JSON.stringify(suite), suite]));
  let due = [...distinct.values()].filter((suite) => !suite.every(hasPassed));
  const unpassed = new Map<string, CheckResult>();

  function take({ tail, ...result }: CheckResult, isRetry: boolean): void {
    const reuseKey = keyOf(result.check);
    const verdict =
      result.verdict === "passed" && isRetry && unpassed.has(reuseKey) ? "flaky" : result.verdict;
    const evidence = { ...result, verdict, tree: order.tree };
    context.note({ type: "check.ran", task: order.task, purpose: order.purpose, reuseKey, evidence });
    if (isPass(verdict)) unpassed.delete(reuseKey);
    else unpassed.set(reuseKey, { ...result, tail });
  }

  // A plain failure gets a second try on a clean copy of the same tree.
  for (let round = 0; round < (order.isOnce ? 1 : 2) && due.length > 0; round++) {
    const report = await context.executor.check({ commit: order.commit, checks: due.flat() }, signal);
    if ("setupFailure" in report) return { setupFailure: report.setupFailure, failures: [], stillRed: [] };

    for (const result of report.results) take(result, round > 0);
    const counted = [...unpassed.values()].filter(({ check }) => !tolerated.includes(describeCheck(check)));
    const blocked = findBlockedCheck(counted, context.settings.confirms?.checkErrors ?? []);
    if (blocked !== undefined) return { setupFailure: blocked, failures: [], stillRed: [] };

    const deservesRetry = (check: Check): boolean =>
      unpassed.get(keyOf(check))?.verdict === "failed" && !tolerated.includes(describeCheck(check));
    for (const check of due.flat()) if (!unpassed.has(keyOf(check))) context.passes.add(keyOf(check));
    due = due.filter((suite) => suite.some(deservesRetry));
  }

  const results = [...unpassed.values()];
  const stillRed = results
    .map(({ check }) => describeCheck(check))
    .filter((name) => tolerated.includes(name));
  return { failures: results.filter(({ check }) => !stillRed.includes(describeCheck(check))), stillRed };
}
