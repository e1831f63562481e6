import { type Check, describeCheck } from "../../core/contract.ts";
import type { Evidence } from "../../core/evidence.ts";
import type { Failure } from "../../core/failure.ts";
import { treeOf } from "../../git/refs.ts";
import type { Repository } from "../../git/repository.ts";
import type { Journal } from "../../journal/journal.ts";
import type { CheckResult, Executor } from "../executor.ts";
import type { EngineEvent } from "../state/events.ts";
import { type ChecksOrder, runSuites } from "./run-checks.ts";

export interface EvidenceOrder {
  /** The stream of the journal that gets a `check.ran` event for each result. */
  stream: string;
  purpose: string;
  commit: string;
  /** They run in order in one clean workspace. */
  checks: Check[];
  isOnce?: ChecksOrder["isOnce"];
}

export interface Findings {
  tree: string;
  /** The last result of each distinct check. Empty after a setup failure: unknown is not a pass. */
  evidence: Evidence[];
  /** Those that did not pass, with the end of their output. */
  failures: CheckResult[];
  setupFailure?: Failure;
}

/** Runs checks on a commit outside any task, as a task's are run. No earlier pass is reused. */
export async function gatherEvidence(
  { journal, repository, executor }: { journal: Journal; repository: Repository; executor: Executor },
  { stream, purpose, commit, checks, isOnce }: EvidenceOrder,
  signal: AbortSignal,
): Promise<Findings> {
  const tree = await treeOf(repository, commit);
  const latest = new Map<string, Evidence>();
  const note = (event: EngineEvent): void => {
    journal.append(stream, [event]);
    if (event.type === "check.ran") latest.set(describeCheck(event.evidence.check), event.evidence);
  };
  const distinct = new Map(checks.map((check) => [describeCheck(check), check]));
  const context = { executor, note, passes: new Set<string>(), settings: { environmentKey: "" } };
  const order = { commit, tree, purpose, isOnce };
  const { failures, setupFailure } = await runSuites(context, order, [[...distinct.values()]], [], signal);
  return { tree, evidence: setupFailure === undefined ? [...latest.values()] : [], failures, setupFailure };
}
