import type { Listener } from "../../engine/run-log.ts";
import type { EngineEvent } from "../../engine/state/events.ts";
import type { Journal } from "../../journal/journal.ts";
import type { Audience, Origin } from "../../outbox/notice.ts";
import { queueNotices } from "../../outbox/queue-notices.ts";
import { type QueueTask, sourceOf } from "../../queues/queue-task.ts";
import { findQueueTask } from "../../queues/store/queue-queries.ts";
import { audienceOfTask, subjectOf } from "../../queues/task-notices.ts";
import type { Host } from "../host.ts";
import { audienceOf, deliverDuring, type Listeners, openRouter } from "../notices/notify.ts";
import { noticeOfRunEvent } from "../notices/run-notices.ts";
import { readRememberedSinks } from "../notices/scope-sinks.ts";
import type { Session } from "../session.ts";
import type { Queue } from "./open-queue.ts";

// The task's final judgement tells of these.
const JUDGED: EngineEvent["type"][] = ["task.failed", "task.ended", "advance.done", "run.done"];

export function chooseAudience(
  { config }: Queue,
  { origin, audience }: QueueTask,
  flags: Listeners,
): Audience {
  const { notify, notifyCommand } = flags;
  const isBare = notify === undefined && notifyCommand === undefined;
  return (isBare && audience) || audienceOf(config, { origin, notify, notifyCommand });
}

export function announceRun(journal: Journal, task: QueueTask, audience: Audience): Listener {
  const topic = { scope: sourceOf(task), subject: subjectOf(task) };
  return (stored) => {
    const notice = JUDGED.includes(stored.event.type) ? undefined : noticeOfRunEvent(topic, stored);
    if (notice === undefined) return;
    // Read afresh, as another conversation may amend the task while it runs.
    const current = { ...findQueueTask(journal, task.id), audience };
    queueNotices(journal, audienceOfTask(current), [notice], stored.at);
  };
}

/**
 * Refuses an origin that no sink is for. With no sink at all, notices are fetched with
 * `pawl queue terminal-notify`, so they wait in the outbox, unless the caller insists on delivery.
 */
export function requireRoute(
  session: Session,
  { config }: Queue,
  origin: Origin,
  flags: Listeners,
  insists: boolean,
): void {
  if (insists || config.sinks !== undefined) openRouter(session, config, flags.notifyCommand).require(origin);
}

/** Delivers the notices of what `work` does. A named sink that cannot send is refused first. */
export async function withDelivery<T>(
  session: Session,
  { name, config, file }: Queue,
  { notify, notifyCommand }: Listeners,
  host: Host,
  work: () => Promise<T>,
  otherScopes: string[] = [],
): Promise<T> {
  const router = openRouter(session, config, notifyCommand, file);
  for (const to of audienceOf(config, { notify }).destinations)
    if ("fix" in router.find(to)) router.require(to, await readRememberedSinks(session, name));
  return deliverDuring(session, router, host, work, [`queue:${name}`, ...otherScopes]);
}
