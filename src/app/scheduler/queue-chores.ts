import { queueLockFile } from "../../config/places.ts";
import { MINUTE } from "../../core/duration.ts";
import { isLocked } from "../../journal/lock.ts";
import { listQueueLoops, type QueueLoop } from "../../loops/store/list-queue-loops.ts";
import { readLatestOfScope } from "../../outbox/outbox-queries.ts";
import { PROGRESS_EVERY_MS, queueNotices } from "../../outbox/queue-notices.ts";
import { planReport, type QueueStanding, scopeOfQueue } from "../../queues/plan-report.ts";
import {
  countQueueTasks,
  findLatestWork,
  listDueTasks,
  listQueueTasks,
} from "../../queues/store/queue-queries.ts";
import { audienceOf } from "../notices/notify.ts";
import { openQueue, type Queue } from "../queues/open-queue.ts";
import type { Session } from "../session.ts";
import type { Chore, ChoreSource } from "./chore.ts";

const SHORTEST_GAP_MS = MINUTE;
const HEARTBEAT_EVERY_MS = 5 * MINUTE;

/** The reports of scheduled queues. Their ticks are the chores of the loops that schedule them. */
export const queueChores: ChoreSource = {
  name: "queues",
  async list({ session }) {
    const chores = await Promise.all(
      listQueueLoops(session.journal).map((loop) => listReport(session, loop)),
    );
    return chores.flat();
  },
};

async function listReport(session: Session, loop: QueueLoop): Promise<Chore[]> {
  const { journal } = session;
  const queue = await openQueue(session, { queue: loop.body.queue });
  const { destinations } = audienceOf(queue.config, { notify: loop.notify });
  const report = destinations.length === 0 ? undefined : planReport(readStanding(session, queue, loop));
  if (report === undefined) return [];
  return [
    {
      id: `report:${queue.name}`,
      dueAt: report.dueAt,
      // Its due time is its throttle.
      perform: ({ now }) => queueNotices(journal, { destinations, progressEveryMs: 0 }, [report.notice], now),
    },
  ];
}

function readStanding({ journal, places }: Session, { name, config }: Queue, loop: QueueLoop): QueueStanding {
  const last = readLatestOfScope(journal, scopeOfQueue(name));
  const hasWorker = isLocked(queueLockFile(places, name));
  const heartbeatEveryMs = Math.max(config.heartbeatEvery ?? HEARTBEAT_EVERY_MS, SHORTEST_GAP_MS);
  return {
    queue: name,
    counts: countQueueTasks(journal, name),
    scheduledAt: loop.registeredAt,
    front: listQueueTasks(journal, name, "active", 1)[0] ?? listDueTasks(journal, name, 1)[0],
    workedAt: findLatestWork(journal, name),
    lastReport: last && { key: last.notice.key, at: last.queuedAt },
    // For tasks, zero means no throttle. Here it would mean reports without end.
    progressEveryMs: Math.max(config.progressEvery ?? PROGRESS_EVERY_MS, SHORTEST_GAP_MS),
    heartbeatEveryMs: hasWorker ? heartbeatEveryMs : undefined,
    idleEveryMs: config.idleEvery === undefined ? undefined : Math.max(config.idleEvery, SHORTEST_GAP_MS),
  };
}
