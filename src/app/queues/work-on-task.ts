import { runLockFile } from "../../config/places.ts";
import type { TaskSpec } from "../../core/contract.ts";
import { runBranchOf, runIdOf } from "../../engine/run-names.ts";
import { startSupervisor } from "../../engine/transport/start-supervisor.ts";
import { requireOperator } from "../../gates/operator.ts";
import { openRepository } from "../../git/repository.ts";
import { withLock } from "../../journal/lock.ts";
import { contractOf, drawUpSpec } from "../../queues/draw-up-spec.ts";
import { isStopping, type QueueTask, sourceOf } from "../../queues/queue-task.ts";
import { recordFor } from "../../queues/record-for.ts";
import { describeMemory } from "../../queues/store/memory.ts";
import { findQueueTask } from "../../queues/store/queue-queries.ts";
import { chooseCopies } from "../choose-copies.ts";
import { confirmNotCheckedOut } from "../choose-target.ts";
import type { Host } from "../host.ts";
import { runEngine } from "../run-engine.ts";
import type { Session } from "../session.ts";
import { clearQueue, refuseUnchecked } from "./clear-queue.ts";
import { examineChangedSettings } from "./examine-queues.ts";
import { openQueue, type Queue } from "./open-queue.ts";
import { announceRun, chooseAudience } from "./queue-notices.ts";
import { mergeTickFlags, type TickFlags } from "./tick-flags.ts";

/** The task was parked, canceled or replaced while its tick got ready. */
class Withdrawn extends Error {}

/** One run attempt on a task, by the holder of its queue's lock. Returns whether it began. */
export async function workOnTask(
  session: Session,
  task: QueueTask,
  given: TickFlags,
  host: Host,
  interrupt: AbortSignal,
): Promise<boolean> {
  const { journal, places } = session;
  const flags = mergeTickFlags(task.flags ?? {}, given, session.folder);
  const queue = fitToProject(await openQueue(session, { queue: task.queue, config: flags.config }), task);
  const repository = await openRepository(session.place);
  await examineChangedSettings(session, repository, queue, flags, host);
  // A task and its revisions stay with the branch that it began on, wherever the user has gone since.
  const inherited = task.revision && findQueueTask(journal, task.revision.source).target;
  const onto = task.target ?? inherited ?? task.project?.branch ?? flags.onto;
  const cleared = await clearQueue(repository, queue, { ...flags, onto });
  refuseUnchecked(cleared.choices, { ...task, checks: contractOf(task).checks });

  const { target } = cleared;
  const source = sourceOf(task);
  const run = runIdOf(source, target);
  await confirmNotCheckedOut(repository, runBranchOf(run));
  // A question at the terminal would hold up the rest of the queue.
  const unattended = { ...host, confirm: undefined };
  const copies = await chooseCopies(repository, cleared.choices.config.copy ?? [], unattended);
  const choices = { ...cleared.choices, copies, background: describeMemory(journal, task.queue) };

  const audience = chooseAudience(queue, task, given);
  const onWrite = announceRun(journal, task, audience);

  function claim(): TaskSpec[] {
    const current = findQueueTask(journal, task.id);
    if (isStopping(current) || (current.state !== "queued" && current.state !== "active"))
      throw new Withdrawn();
    recordFor(journal, task, {
      type: "queue.started",
      run,
      target,
      flags,
      holds: choices.holds === true,
      audience,
    });
    return [drawUpSpec(journal, current, queue.config.approval === true)];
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
    return true;
  } catch (error) {
    if (error instanceof Withdrawn) return false;
    throw error;
  } finally {
    await supervisor.close();
  }
}

/** Whoever ticks it, a project's item lands on the project's branch. */
function fitToProject(queue: Queue, { project }: QueueTask): Queue {
  if (project === undefined) return queue;
  return { ...queue, config: { ...queue.config, land: true, onto: project.branch } };
}
