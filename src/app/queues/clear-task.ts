import { existsSync } from "node:fs";
import { InputError } from "../../core/errors.ts";
import { runBranchOf, runIdOf } from "../../engine/run-names.ts";
import type { Repository } from "../../git/repository.ts";
import { findProject } from "../../projects/project-store.ts";
import { contractOf } from "../../queues/draw-up-spec.ts";
import { flagsFor, type QueueTask, sourceOf } from "../../queues/queue-task.ts";
import { findQueueTask } from "../../queues/store/queue-queries.ts";
import { refuseSecretsIn } from "../../queues/stored-commands.ts";
import type { Host } from "../host.ts";
import { chooseCopies } from "../preflight/choose-copies.ts";
import { confirmNotCheckedOut } from "../preflight/choose-target.ts";
import type { Session } from "../session.ts";
import { type ClearedQueue, clearQueue, refuseUnchecked } from "./clear-queue.ts";
import { openQueue, type Queue } from "./open-queue.ts";
import { mergeTickFlags, refuseSecretFlags, type TickFlags } from "./tick-flags.ts";

export interface ClearedTask extends ClearedQueue {
  queue: Queue;
  flags: TickFlags;
  run: string;
}

/** Settles what a task runs with, and refuses what cannot start. It changes nothing. */
export async function clearTask(
  session: Session,
  repository: Repository,
  task: QueueTask,
  given: TickFlags,
  notify: Host["notify"] = () => {},
): Promise<ClearedTask> {
  const flags = mergeTickFlags(task.flags ?? {}, given, session.folder);
  const { checks } = contractOf(task);
  // A value may have become a secret since the task was added.
  refuseSecretFlags(flags);
  refuseSecretsIn(checks.map(({ command }) => command));

  const queue = fitToProject(await openQueueOf(session, task, flags), task);
  // A task and its revisions stay with the branch that it began on, wherever the user has gone since.
  const inherited = task.revision && findQueueTask(session.journal, task.revision.source).target;
  const onto = task.target ?? inherited ?? task.project?.branch ?? flags.onto;
  const land = task.project === undefined ? flags.land : undefined;
  const cleared = await clearQueue(repository, queue, { ...flags, onto, land });
  refuseOtherLanding(task, cleared.target);
  refuseUnchecked(cleared.choices, { ...task, checks });

  const run = runIdOf(sourceOf(task), cleared.target);
  await confirmNotCheckedOut(repository, runBranchOf(run));
  const copies = await chooseCopies(repository, cleared.choices.config.copy ?? [], { notify });
  const requirements = task.project && findProject(session.journal, task.project.name).spec.requirements;
  const laterChecks = requirements?.map(({ check }) => ({ command: check }));
  return { ...cleared, choices: { ...cleared.choices, copies, laterChecks }, queue, flags, run };
}

/** It would be another run, which knows nothing of the work and the questions so far. */
function refuseOtherLanding(task: QueueTask, target: string): void {
  if (task.target === undefined || task.target === target) return;
  throw new InputError({
    message: `It began on ${task.target}, before pull requests were asked for.`,
    fix: `Finish it with \`pawl queue run ${flagsFor(task)} --land local\`, or cancel it and add it again.`,
  });
}

/** A cause is the task's own unless the queue and the command line meet it without the task. */
export async function isOwnCause(
  session: Session,
  repository: Repository,
  { queue }: QueueTask,
  given: TickFlags,
  cause: InputError,
): Promise<boolean> {
  try {
    const opened = await openQueue(session, { queue, config: given.config });
    const { choices } = await clearQueue(repository, opened, given);
    await chooseCopies(repository, choices.config.copy ?? [], { notify() {} });
    return true;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return error.message !== cause.message;
  }
}

async function openQueueOf(session: Session, task: QueueTask, { config }: TickFlags): Promise<Queue> {
  if (config === undefined || existsSync(config)) return openQueue(session, { queue: task.queue, config });
  throw new InputError({
    message: `Its settings file, ${config}, is gone.`,
    fix: `Restore it, or name another with \`pawl queue run ${flagsFor(task)} --config FILE\`.`,
  });
}

/** Whoever ticks it, a project's item lands on the project's branch. */
function fitToProject(queue: Queue, { project }: QueueTask): Queue {
  if (project === undefined) return queue;
  return { ...queue, config: { ...queue.config, land: true, onto: project.branch } };
}
