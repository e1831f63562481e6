import type { Places } from "../config/places.ts";
import { describeCheck, type TaskSpec } from "../core/contract.ts";
import { messageOf } from "../core/errors.ts";
import { oneLine } from "../core/text.ts";
import type { Repository } from "../git/repository.ts";
import type { Journal } from "../journal/journal.ts";
import { identify } from "../process/process-table.ts";
import { tallyOf } from "./decide/account.ts";
import { begin } from "./decide/begin.ts";
import { discardUnusedSecrets } from "./discard-secrets.ts";
import { driveRun } from "./drive-run.ts";
import type { Executor } from "./executor.ts";
import { clearAfterCrash } from "./landing/clear-after-crash.ts";
import { tidyRunBranch } from "./landing/run-branch.ts";
import type { RunContext, RunSettings } from "./run-context.ts";
import { type Listeners, RunLog, writeEvents } from "./run-log.ts";
import { runBranchOf, runIdOf } from "./run-names.ts";
import type { RunState } from "./state/run-state.ts";
import { listParkedProviders, listPasses, loadRun, spentToday } from "./store/run-queries.ts";

export interface RunRequest extends Listeners {
  source: string;
  target: string;
  /**
   * Absent: take up an unfinished run only to cancel it. A function is called in the transaction that starts
   * the run attempt, so that no amendment can come between reading the tasks and defining them.
   */
  specs?: TaskSpec[] | (() => TaskSpec[] | undefined);
  settings: RunSettings;
  repository: Repository;
  places: Places;
  journal: Journal;
  executor: Executor;
  /** Its reason is the sentence that the run ends with. */
  interrupt: AbortSignal;
}

/** One run attempt, from `run.start` to `run.done`. The caller holds the run's lock. */
export async function runTasks(request: RunRequest): Promise<void> {
  const { source, target, settings, repository, places, journal, executor } = request;
  const id = runIdOf(source, target);
  try {
    await clearAfterCrash(repository, loadRun(journal, id)?.run);
    const { state, log } = start(request, id);
    const context: RunContext = {
      state,
      settings,
      repository,
      places,
      executor,
      passes: new Set(listPasses(journal, id)),
      today: () => spentToday(journal, Date.now()),
      note: (event) => log.note(event),
      record(event) {
        log.note(event);
        log.commit();
      },
    };
    await driveRun(context, log, request.interrupt).then(
      () => tidyRunBranch(repository, state.run),
      (fault: unknown) => endOnFault(request, id, fault),
    );
    discardUnusedSecrets(journal, places, id);
  } finally {
    // The journal's view, as the state in memory is ahead of it after a failed write.
    const hasUnsavedWork = loadRun(journal, id)?.tasks.some(({ isAttemptOpen }) => isAttemptOpen) ?? false;
    await executor.close({ hasUnsavedWork });
  }
}

function start(
  { source, target, specs, settings, journal, listener, onWrite }: RunRequest,
  id: string,
): { state: RunState; log: RunLog } {
  const checks = settings.checks.map(describeCheck);
  const facts = { id, source, target, branch: runBranchOf(id), checks, owner: identify(process.pid) };
  const now = Date.now();
  const { state, written } = journal.transaction(() => {
    const saved = loadRun(journal, id);
    const providers = listParkedProviders(journal, now);
    const { state, events } = begin({
      facts,
      specs: typeof specs === "function" ? specs() : specs,
      saved,
      providers,
      operator: settings.policy.operator,
      now,
    });
    const written = journal.append(id, events, now);
    for (const stored of written) onWrite?.(stored);
    return { state, written };
  });
  for (const stored of written) listener(stored);
  return { state, log: new RunLog(journal, state, written.at(-1)?.seq ?? 0, { listener, onWrite }) };
}

/** Names the cause in the journal. If the journal is what failed, the fault goes on up, and the next start finds a crash. */
function endOnFault(request: RunRequest, id: string, fault: unknown): void {
  const { journal } = request;
  try {
    const saved = loadRun(journal, id);
    if (saved === undefined) throw fault;
    const summary = `Stopped: ${oneLine(messageOf(fault), 400)}. ${tallyOf(saved.run, saved.tasks)}`;
    const next = "Fix that cause, then run the same command again.";
    const done = {
      type: "run.done",
      attempt: saved.run.attempt,
      outcome: "interrupted",
      summary,
      next,
    } as const;
    writeEvents(journal, request, () => journal.append(id, [done]));
  } catch {
    throw fault;
  }
}
