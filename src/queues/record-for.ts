import type { Journal } from "../journal/journal.ts";
import { queueNotices } from "../outbox/queue-notices.ts";
import type { QueueEvent } from "./queue-events.ts";
import { type QueueTask, sourceOf } from "./queue-task.ts";
import { findQueueTask } from "./store/queue-queries.ts";
import { audienceOfTask, noticeOfQueueEvent } from "./task-notices.ts";

type WithoutId<E> = E extends unknown ? Omit<E, "id"> : never;

/** Writes the event, and with it the notice that tells of it. Returns the task as it then stands. */
export function recordFor(
  journal: Journal,
  task: Pick<QueueTask, "queue" | "id">,
  fact: WithoutId<QueueEvent>,
): QueueTask {
  return journal.transaction(() => {
    const written = journal.append<QueueEvent>(sourceOf(task), [{ ...fact, id: task.id }]);
    const changed = findQueueTask(journal, task.id);
    const notices = written.flatMap((stored) => noticeOfQueueEvent(changed, stored) ?? []);
    queueNotices(journal, audienceOfTask(changed), notices);
    return changed;
  });
}
