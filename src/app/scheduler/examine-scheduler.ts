import { queueLockFile } from "../../config/places.ts";
import { formatDuration, MINUTE } from "../../core/duration.ts";
import { count } from "../../core/text.ts";
import { isLocked } from "../../journal/lock.ts";
import { listQueueLoops } from "../../loops/store/list-queue-loops.ts";
import { countQueueTasks } from "../../queues/store/queue-queries.ts";
import type { Session } from "../session.ts";
import type { Observation } from "../upkeep/finding.ts";
import { readSchedulerState, type SchedulerState } from "./scheduler-state.ts";

const LONGEST_SILENCE_MS = 5 * MINUTE;

/** Doctor's findings on the scheduler. A repository that has never needed one gets none. */
export function examineScheduler(session: Session, now: number): Observation[] {
  const state = readSchedulerState(session.places, now);
  return [...examineServer(state, now), ...findStrandedQueues(session, state, now)];
}

function examineServer({ isAlive, isBeating, server }: SchedulerState, now: number): Observation[] {
  if (!isAlive || server === undefined) return [];
  const { pid, heartbeatAt, sources, chores } = server;
  if (!isBeating) {
    const message = `The server lives, and has been silent for ${formatDuration(now - heartbeatAt)}.`;
    return [{ status: "problem", message, fix: `End process ${pid}, and start \`pawl serve\` again.` }];
  }
  const fix = "Mend that. The server tries again by itself.";
  const faults = [...sources, ...chores.map(({ id, fault }) => ({ name: id, fault }))].flatMap(
    ({ name, fault }): Observation[] =>
      fault === undefined ? [] : [{ status: "problem", message: `${name}: ${fault}`, fix }],
  );
  const driven = sources.map(({ name }) => name).join(", ");
  return faults.length > 0 ? faults : [{ status: "ok", message: `process ${pid} drives ${driven}` }];
}

function findStrandedQueues(
  { journal, places }: Session,
  { server, tick }: SchedulerState,
  now: number,
): Observation[] {
  const heardAt = Math.max(server?.heartbeatAt ?? 0, tick?.heartbeatAt ?? 0);
  if (now - heardAt <= LONGEST_SILENCE_MS) return [];
  const silence =
    heardAt === 0 ? "no scheduler has ever run" : `no scheduler has run for ${formatDuration(now - heardAt)}`;
  return listQueueLoops(journal).flatMap(({ name, body: { queue } }): Observation[] => {
    const { queued, active } = countQueueTasks(journal, queue);
    if (queued + active === 0 || isLocked(queueLockFile(places, queue))) return [];
    const message = `The scheduled queue ${queue} has ${count(queued + active, "task")} to do, and ${silence}.`;
    const fix = `Start \`pawl serve\`, run \`pawl tick\` from cron every few minutes, or run \`pawl loop pause ${name}\`.`;
    return [{ status: "problem", message, fix }];
  });
}
