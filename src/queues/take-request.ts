import { InputError } from "../core/errors.ts";
import type { Journal } from "../journal/journal.ts";
import type { Origin } from "../outbox/notice.ts";
import { appendTask, type NewTask, oncePerMessage, type Receipt } from "./add-task.ts";
import { isStopping, type QueueTask } from "./queue-task.ts";
import { amendQueueTask, type Home, supersedeQueueTask } from "./steer-queue.ts";
import { listCurrentTasks } from "./store/queue-queries.ts";

/** Adds a task in place of what is under way. `isForced` stands for `--supersede-active`. */
export function takeReplacement(home: Home, request: NewTask, isForced: boolean): Receipt {
  const { journal } = home;
  return oncePerMessage(journal, request.origin, () => {
    const replaced = listWithinReach(journal, request).filter((task) => isForced || !isSpared(task, request));
    const task = appendTask(journal, {
      ...request,
      isImmediate: true,
      supersedes: replaced.map(({ id }) => id),
    });
    for (const each of replaced) supersedeQueueTask(home, each, task.id);
    return task;
  });
}

/** Adds the message to the contract of what is under way. */
export function takeAmendment(home: Home, request: NewTask): Receipt {
  const { message, origin, checks = [] } = request;
  return oncePerMessage(home.journal, origin, () => {
    const tasks = listWithinReach(home.journal, request);
    const task = tasks.find((each) => isSameConversation(each, origin)) ?? tasks[0];
    if (task !== undefined) return amendQueueTask(home, task, { message, origin, checks });
    throw new InputError({
      message: `The queue ${request.queue} has no active task to amend.`,
      fix: "Send the whole request as a new task.",
    });
  });
}

/** The active task, and those of this conversation that wait or were about to start. Never the backlog. */
function listWithinReach(journal: Journal, { queue, origin }: NewTask): QueueTask[] {
  return listCurrentTasks(journal, queue).filter(
    (task) => !isStopping(task) && (task.state === "active" || isSameConversation(task, origin)),
  );
}

/** Local messages, which have no origin, are one conversation. */
function isSameConversation({ origin, isImmediate }: QueueTask, other: Origin | undefined): boolean {
  if (other === undefined) return origin === undefined && isImmediate === true;
  const { channel, account, target } = other;
  return origin?.channel === channel && origin.account === account && origin.target === target;
}

/** A passing remark does not throw away finished work, nor a project's item that it does not name. */
function isSpared({ judgement, project }: QueueTask, { message }: NewTask): boolean {
  if (judgement?.outcome === "ready_for_human_review") return true;
  return project !== undefined && !isNamedIn(message, project.name);
}

/** As a word: "workshop" does not name `shop`. Chinese has no spaces, so only Latin neighbours count. */
function isNamedIn(message: string, name: string): boolean {
  // A project's name holds nothing that a pattern would read as syntax.
  return new RegExp(`(?<![a-z0-9])${name}(?![a-z0-9])`, "iu").test(message);
}
