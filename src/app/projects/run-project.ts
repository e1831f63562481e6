import { shortCommit } from "../../core/names.ts";
import { count } from "../../core/text.ts";
import { openRepository } from "../../git/repository.ts";
import { isLocked, takeLock } from "../../journal/lock.ts";
import type { Audience } from "../../outbox/notice.ts";
import type { Facts, ItemStanding } from "../../projects/assess-items.ts";
import { assessProject, type Step } from "../../projects/assess-project.ts";
import { checksOf, followUpFor } from "../../projects/backlog.ts";
import { chooseStrategy } from "../../projects/choose-strategy.ts";
import { judgeRequirements } from "../../projects/judge-requirements.ts";
import { projectLockFile, queueOf, streamOf } from "../../projects/project-names.ts";
import { recordProjectEvent } from "../../projects/project-store.ts";
import { isStopping } from "../../queues/queue-task.ts";
import { reviseTask } from "../../queues/revisions/revise-task.ts";
import { listCurrentTasks } from "../../queues/store/queue-queries.ts";
import type { Host } from "../host.ts";
import { overrideConfig } from "../options.ts";
import { chooseChecks } from "../preflight/choose-checks.ts";
import { chooseConfirmations } from "../preflight/choose-confirmations.ts";
import { chooseCopies } from "../preflight/choose-copies.ts";
import { windUpTask } from "../queues/conclude-task.ts";
import { openQueue, type Queue } from "../queues/open-queue.ts";
import type { TickFlags } from "../queues/tick-flags.ts";
import type { TickOrder } from "../queues/tick-queue.ts";
import { checkCommit } from "../runs/check-commit.ts";
import type { Session } from "../session.ts";
import { refuseIfBlocked } from "../windows/guard-action.ts";
import { syncProject } from "./plan-project.ts";

/** A tick that is cut short this often in a row has met a fault that another tick will not clear. */
const MOST_INTERRUPTED_TICKS = 2;

interface ProjectOrder {
  name: string;
  flags: TickFlags;
  audience: Audience;
  /** One tick of the project's queue, reported as any other. */
  tick(order: TickOrder): Promise<{ outcome: string }>;
}

interface Runner extends ProjectOrder {
  session: Session;
  host: Host;
  queue: Queue;
  interrupt: AbortSignal;
  interruptedTicks: number;
  /** Whether this process has run the requirements' checks since its last tick. */
  hasChecked: boolean;
}

/** Takes step after step until none is left. Each follows from the journal, so a killed run goes on when run again. */
export async function runProject(session: Session, order: ProjectOrder, host: Host): Promise<void> {
  const { name, audience } = order;
  const queue = await openQueue(session, { queue: queueOf(name) });
  const interrupt = host.catchInterrupt();
  const runner: Runner = {
    ...order,
    session,
    host,
    queue,
    interrupt,
    interruptedTicks: 0,
    hasChecked: false,
  };
  const file = projectLockFile(session.places, name);
  if (isLocked(file))
    host.notify("Another process is running this project. Waiting for it, and taking over if it dies.");
  const lock = await takeLock(file, interrupt, () => true);

  try {
    while (!interrupt.aborted && runner.interruptedTicks < MOST_INTERRUPTED_TICKS) {
      const facts = await syncProject(session, name, audience);
      await windUpStoppedTasks(session, name, host);
      // A check may depend on more than the tree, so no run ends on an earlier run's results.
      const step = assessProject(facts).step ?? (runner.hasChecked ? undefined : { do: "check" });
      if (step === undefined) return;
      await take(runner, facts, step);
    }
  } catch (error) {
    // A check that is interrupted rejects.
    if (!interrupt.aborted) throw error;
  } finally {
    lock?.release();
  }
}

/** Stops the agents of items that an amendment changed or removed, and saves their work. */
export async function windUpStoppedTasks(session: Session, name: string, host: Host): Promise<void> {
  for (const task of listCurrentTasks(session.journal, queueOf(name)).filter(isStopping)) {
    await windUpTask(session, task, host);
  }
}

async function take(runner: Runner, facts: Facts, step: Step): Promise<void> {
  if (step.do === "work") return workOn(runner, step.on);
  // Nor is an agent paid to mend what only failed in an earlier run.
  if (step.do === "check" || !runner.hasChecked) return checkRequirements(runner, facts);

  const followUp = followUpFor(facts.project, step.requirement, step.finding);
  recordProjectEvent(runner.session.journal, { type: "project.extended", project: runner.name, followUp });
  runner.host.notify(
    `${step.requirement.id} is not met, though its items are done. Adding ${followUp.item.id}.`,
  );
}

async function workOn(runner: Runner, { item, state, task }: ItemStanding): Promise<void> {
  const { session, host, queue, flags, interrupt } = runner;
  if (task === undefined) return;
  if (state === "needs_revision") {
    const order = { strategy: chooseStrategy(task), limits: queue.config.revisions };
    const revision = reviseTask(session.journal, task.id, order).task;
    host.notify(`${item.id}: task ${task.id} needs a revision, which is ${revision.id}.`);
    return;
  }

  host.notify(`${item.id} (task ${task.id}): ${item.title}`);
  const { outcome } = await runner.tick({ queue: queue.name, task: task.id, waits: true, flags, interrupt });
  runner.hasChecked = false;
  const wasCutShort = outcome === "idle" || outcome === "runtime_interrupted";
  runner.interruptedTicks = wasCutShort ? runner.interruptedTicks + 1 : 0;
}

async function checkRequirements(runner: Runner, { project, tip }: Facts): Promise<void> {
  const { session, host, name } = runner;
  if (tip === undefined) throw new Error(`The branch of project ${name} was deleted while it ran.`);
  const { requirements } = project.spec;
  host.notify(`Checking ${count(requirements.length, "requirement")} on ${shortCommit(tip.commit)}.`);

  const repository = await openRepository(session.place);
  const config = overrideConfig(runner.queue.config, runner.flags);
  const commands = await chooseChecks(repository, config, tip.branch);
  const copies = await chooseCopies(repository, config.copy ?? [], { notify: host.notify });
  const checks = requirements.flatMap(checksOf);
  const order = { stream: streamOf(name), purpose: "acceptance", commit: tip.commit, checks };
  const gathered = await checkCommit(
    session,
    { config, commands, copies },
    order,
    runner.interrupt,
    host.notify,
  );

  const checkErrors = chooseConfirmations(config, true)?.checkErrors ?? [];
  const acceptance = judgeRequirements(project, tip.commit, gathered, checkErrors);
  if (acceptance.findings.every(({ isMet }) => isMet)) await refuseIfBlocked(session, "completion");
  recordProjectEvent(session.journal, { type: "project.checked", project: name, acceptance });
  runner.hasChecked = true;
}
