import { digestOf } from "../../core/digest.ts";
import { isUnfinished } from "../../engine/state/run-record.ts";
import { readRun, readTask } from "../../engine/store/run-queries.ts";
import { openRepository } from "../../git/repository.ts";
import { diffTrees } from "../../git/trees.ts";
import { exportQueueTask } from "../../queues/evidence/export-evidence.ts";
import { gatherCase } from "../../queues/evidence/task-history.ts";
import { judgeRun } from "../../queues/judge-run.ts";
import { isStopping, type QueueTask } from "../../queues/queue-task.ts";
import { recordJudgement, ruleOnStopped } from "../../queues/record-judgement.ts";
import { findQueueTask } from "../../queues/store/queue-queries.ts";
import type { Host } from "../host.ts";
import { cancelRun } from "../runs/cancel-run.ts";
import type { Session } from "../session.ts";

/** Judges a task whose run attempt has ended, and writes its evidence. Of two processes, the first judges. */
export async function concludeTask(session: Session, { id }: QueueTask): Promise<QueueTask> {
  const { journal } = session;
  const { run = "" } = findQueueTask(journal, id);
  const diff = await digestWork(session, run, id);
  const task = journal.transaction(() => {
    const current = findQueueTask(journal, id);
    if (current.state !== "active" && !isStopping(current)) return current;
    const judgement = judgeRun(gatherCase(journal, run, id, current.holds === true));
    // What has reached the target stays there, whatever was asked meanwhile.
    const isStopped = isStopping(current) && judgement.outcome !== "landed";
    const stopped = isStopped && {
      ...ruleOnStopped(current),
      blocker: undefined,
      failure: undefined,
      gate: undefined,
    };
    return recordJudgement(journal, current, { ...judgement, ...stopped, diff });
  });
  exportQueueTask(session, task);
  return task;
}

/** Ends a canceled or replaced task: its agent is stopped and its work saved, whether or not its worker lives. */
export async function windUpTask(session: Session, task: QueueTask, host: Host): Promise<QueueTask> {
  if (!isStopping(task)) return task;
  const run = readRun(session.journal, task.run ?? "");
  if (run !== undefined && isUnfinished(run)) await cancelRun(session, run, host);
  return concludeTask(session, task);
}

async function digestWork(session: Session, run: string, id: string): Promise<string | undefined> {
  const { work, report } = readTask(session.journal, run, id) ?? {};
  if (work === undefined) return undefined;
  const changes = await diffTrees(await openRepository(session.place), work.base, work.tree);
  return digestOf([changes, report?.digest]);
}
