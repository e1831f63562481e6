import { runLockFile } from "../../config/places.ts";
import type { TaskSpec } from "../../core/contract.ts";
import { digestOf } from "../../core/digest.ts";
import { InputError } from "../../core/errors.ts";
import { runBranchOf } from "../../engine/run-names.ts";
import { startSupervisor } from "../../engine/transport/start-supervisor.ts";
import { requireOperator } from "../../gates/operator.ts";
import { openRepository } from "../../git/repository.ts";
import { withLock } from "../../journal/lock.ts";
import { drawUpSpec } from "../../queues/draw-up-spec.ts";
import { isStartable, type QueueTask, sourceOf } from "../../queues/queue-task.ts";
import { recordFor } from "../../queues/record-for.ts";
import { blockTask } from "../../queues/record-judgement.ts";
import { describeMemory } from "../../queues/store/memory.ts";
import { findQueueTask } from "../../queues/store/queue-queries.ts";
import { audienceOfTask } from "../../queues/task-notices.ts";
import type { Host } from "../host.ts";
import { followPull } from "../pulls/follow-pull.ts";
import { runEngine } from "../runs/run-engine.ts";
import type { Session } from "../session.ts";
import { type ClearedTask, clearTask, isOwnCause } from "./clear-task.ts";
import { concludeTask } from "./conclude-task.ts";
import { examineChangedSettings } from "./examine-queues.ts";
import { announceRun, chooseAudience } from "./queue-notices.ts";
import type { TickFlags } from "./tick-flags.ts";

/** The task was parked, canceled or replaced while its tick got ready. */
class Withdrawn extends Error {}

/** One run attempt on a task, by the holder of its queue's lock. Returns it as judged, unless it was withdrawn. */
export async function workOnTask(
  session: Session,
  task: QueueTask,
  given: TickFlags,
  host: Host,
  interrupt: AbortSignal,
): Promise<QueueTask | undefined> {
  const { journal, places } = session;
  const repository = await openRepository(session.place);
  let cleared: ClearedTask;
  try {
    cleared = await clearTask(session, repository, task, given, host.notify);
  } catch (error) {
    if (!(error instanceof InputError && (await isOwnCause(session, repository, task, given, error))))
      throw error;
    return blockTask(journal, task.id, error.problems);
  }
  const { queue, flags, target, run } = cleared;
  await examineChangedSettings(session, repository, queue, flags, host);

  const source = sourceOf(task);
  // A question at the terminal would hold up the rest of the queue.
  const unattended = { ...host, confirm: undefined };
  const audience = chooseAudience(queue, task, given);
  const pull = cleared.choices.pull && {
    ...cleared.choices.pull,
    queue: task.queue,
    // Another clone numbers its tasks from 1 too.
    branch: `${runBranchOf(run)}-${digestOf([task.addedAt], 6)}`,
    notices: { scope: source, audience: audienceOfTask({ ...task, audience }) },
  };
  const choices = { ...cleared.choices, pull, background: describeMemory(journal, task.queue) };
  const onWrite = announceRun(journal, task, audience);

  function claim(): TaskSpec[] {
    const current = findQueueTask(journal, task.id);
    if (!isStartable(current)) throw new Withdrawn();
    const started = recordFor(journal, task, {
      type: "queue.started",
      run,
      target,
      flags,
      holds: choices.holds === true,
      needsApproval: current.needsApproval === true || queue.config.approval === true,
      audience,
    });
    return [drawUpSpec(journal, started)];
  }

  const operator = requireOperator(places);
  const supervisor = startSupervisor(places);
  const start = {
    source,
    target,
    specs: claim,
    onWrite,
    choices,
    repository,
    supervisor,
    operator,
    interrupt,
  };
  try {
    await withLock(runLockFile(places, run), () => runEngine(session, unattended, start));
  } catch (error) {
    if (error instanceof Withdrawn) return undefined;
    throw error;
  } finally {
    await supervisor.close();
  }
  const judged = await concludeTask(session, task);
  // Waiting for CI here would hold up the rest of the queue.
  await followPull(session, unattended, { run, waits: false, interrupt });
  return judged;
}
