import { applyConfirmations } from "../../core/action-classes.ts";
import { describeCheck } from "../../core/contract.ts";
import { createCommit, replayCommit } from "../../git/commits.ts";
import type { Repository } from "../../git/repository.ts";
import { toleratedRed } from "../decide/merge-queue.ts";
import type { AttemptOrder } from "../executor.ts";
import { repositoryChecks } from "../judging/run-checks.ts";
import { trailersFor } from "../landing/trailers.ts";
import type { RunContext } from "../run-context.ts";
import { attemptFolderOf, attemptRefOf } from "../run-names.ts";
import type { EngineEvent } from "../state/events.ts";
import { attemptOf, type TaskRecord, type Work } from "../state/task-record.ts";
import { buildAttemptPrompt } from "./attempt-prompt.ts";

// For one attempt, so that an agent cannot flood the journal.
const MOST_CHECKPOINTS = 200;

/** Sees the task's open attempt to its end, whether it is yet to start, running or already over. */
export async function performAttempt(
  context: RunContext,
  id: string,
  signal: AbortSignal,
): Promise<EngineEvent[]> {
  const { state, settings, places, repository, executor } = context;
  const task = state.task(id);
  const attempt = attemptOf(task);
  const start = await carryOver(repository, task.work, attempt.base);
  const result = await executor.attempt(
    {
      task: id,
      attempt,
      folder: attemptFolderOf(places, state.run.id, id, attempt.id),
      ref: attemptRefOf(state.run.id, id, attempt.id),
      startsFrom: start?.commit,
      ...instruct(context, task, start?.conflicts),
      resume: attempt.resumesConversation ? task.conversation : undefined,
      runsOn: state.findSpec(id)?.contract.runsOn,
      lastSeat: task.seat,
      title: task.title,
      trailers: trailersFor(state.run.id, task, attempt.id),
      secret: task.brief.secret && { run: state.run.id, sealed: task.brief.secret },
      actions: settings.confirms && applyConfirmations(settings.confirms.commands, task.confirmations),
      onCheckpoint: noteCheckpoints(context, task),
    },
    signal,
  );
  return [{ type: "attempt.ended", task: id, attemptId: attempt.id, provider: attempt.provider, ...result }];
}

function noteCheckpoints({ note }: RunContext, task: TaskRecord): (text: string) => void {
  let latest = task.checkpoint ?? { number: 0, text: "" };
  const lastNumber = latest.number + MOST_CHECKPOINTS;
  return (text) => {
    if (text === latest.text || latest.number === lastNumber) return;
    latest = { number: latest.number + 1, text };
    note({ type: "attempt.checkpoint", task: task.id, attemptId: attemptOf(task).id, ...latest });
  };
}

/** Puts earlier work on the attempt's base, with conflict markers where it does not fit. */
async function carryOver(
  repository: Repository,
  work: Work | undefined,
  base: string,
): Promise<{ commit: string; conflicts: string[] } | undefined> {
  if (work === undefined) return undefined;
  if (work.base === base) return { commit: work.commit, conflicts: [] };
  const { tree, conflicts } = await replayCommit(repository, work, base);
  return {
    commit: await createCommit(repository, { tree, parent: base, message: "Work to be merged" }),
    conflicts,
  };
}

function instruct(
  { state, settings }: RunContext,
  task: TaskRecord,
  conflicts: string[] = [],
): Pick<AttemptOrder, "prompt" | "checks" | "reporting"> {
  // A task with no contract is only being stopped.
  const spec = state.findSpec(task.id);
  if (spec === undefined) return { prompt: "", checks: [] };

  const { contract, startsFrom } = spec;
  const checks = [...contract.checks, ...repositoryChecks({ state, settings })];
  const own = contract.checks.map(describeCheck);
  const tolerated = toleratedRed(state, task.id, attemptOf(task).baseRed).filter(
    (check) => !own.includes(check),
  );
  const { id, brief } = task;
  const facts = { id, contract, background: settings.background, checks, tolerated, brief, conflicts };
  const confirmations = settings.confirms && (task.confirmations ?? {});
  return {
    checks,
    prompt: buildAttemptPrompt({
      ...facts,
      hasEarlierWork: task.work !== undefined,
      startsFrom,
      confirmations,
    }),
    reporting: contract.product === "report" ? { earlier: task.report } : undefined,
  };
}
