import { count } from "../core/text.ts";
import type { Notice } from "../outbox/notice.ts";
import type { QueueState } from "./queue-task.ts";

/** What is known of a scheduled queue. */
export interface QueueStanding {
  queue: string;
  counts: Record<QueueState, number>;
  scheduledAt: number;
  /** The task under way, else the next in line. */
  front?: { id: string; title: string; addedAt: number };
  /** When a task that has had a tick last changed. */
  workedAt?: number;
  lastReport?: { key: string; at: number };
  progressEveryMs: number;
  /** Present while a live worker has the queue. */
  heartbeatEveryMs?: number;
  /** Absent: an idle queue says nothing. */
  idleEveryMs?: number;
}

interface PlannedReport {
  dueAt: number;
  notice: Notice;
}

const DRAINED = "drained:";
const IDLE = "idle:";

export function scopeOfQueue(queue: string): string {
  return `queue:${queue}`;
}

/** A scheduled queue's next report on itself. Its tasks' failures, gates and endings have notices of their own. */
export function planReport(standing: QueueStanding): PlannedReport | undefined {
  const {
    queue,
    counts,
    scheduledAt,
    front,
    workedAt = 0,
    lastReport,
    progressEveryMs,
    heartbeatEveryMs,
    idleEveryMs,
  } = standing;
  const quietSince = Math.max(scheduledAt, lastReport?.at ?? 0);
  const aside = `${counts.waiting} waiting for a person, ${counts.parked} parked, ${counts.failed} failed, ${counts.done} done.`;
  function report(prefix: string, kind: Notice["kind"], dueAt: number, news: string): PlannedReport {
    const text = `Queue ${queue} ${news}\n${aside}`;
    return { dueAt, notice: { key: `${prefix}${dueAt}`, scope: scopeOfQueue(queue), kind, text } };
  }

  if (front !== undefined && counts.active > 0 && heartbeatEveryMs !== undefined) {
    const news = `is still working on ${front.id}, ${front.title}, with ${counts.queued} more in line.`;
    return report("working:", "progress", Math.max(quietSince, workedAt) + heartbeatEveryMs, news);
  }
  if (front !== undefined) {
    const doing = counts.active > 0 ? "Under way" : "Next";
    const news = `has ${count(counts.queued + counts.active, "task")} to do. ${doing}: ${front.id}, ${front.title}`;
    return report("working:", "progress", Math.max(quietSince, front.addedAt) + progressEveryMs, news);
  }
  const saidWorking =
    lastReport !== undefined && ![DRAINED, IDLE].some((each) => lastReport.key.startsWith(each));
  if (saidWorking || workedAt > quietSince)
    return report(DRAINED, "status", Math.max(workedAt, quietSince), "has drained.");
  return idleEveryMs === undefined
    ? undefined
    : report(IDLE, "progress", quietSince + idleEveryMs, "is idle.");
}
