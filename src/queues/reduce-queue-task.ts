import type { QueueEvent } from "./queue-events.ts";
import { hasEnded, type QueueTask, STATE_AFTER } from "./queue-task.ts";

export function reduceQueueTask(task: QueueTask | undefined, event: QueueEvent, at: number): QueueTask {
  if (event.type === "queue.added") {
    const { id, number, request } = event;
    return { ...request, id, number, state: "queued", addedAt: at, amendments: [] };
  }
  if (task === undefined)
    throw new Error(`The journal has ${event.type} for ${event.id}, which was never added.`);

  switch (event.type) {
    case "queue.amended":
      // What it waited for was asked about the old contract.
      return { ...wake(task), amendments: [...task.amendments, event.amendment] };
    case "queue.started":
      return {
        ...task,
        state: "active",
        run: event.run,
        target: event.target,
        holds: event.holds,
        needsApproval: event.needsApproval,
        flags: event.flags,
        audience: event.audience,
        judgement: undefined,
      };
    case "queue.judged":
      return {
        ...task,
        state: STATE_AFTER[event.judgement.outcome],
        judgement: event.judgement,
        isCanceling: undefined,
      };
    case "queue.parked":
      return { ...task, state: "parked", parking: event.parking };
    case "queue.canceled":
      return { ...wake(task), isCanceling: true };
    case "queue.decided":
      return task;
    case "queue.requeued":
      return { ...task, state: "queued", priority: event.priority, parking: undefined, judgement: undefined };
    case "queue.revised":
      return { ...task, revisedBy: event.by };
    case "queue.superseded":
      return { ...wake(task), supersededBy: event.by };
  }
}

/** A waiting task has something to do again. A parked one stays parked, but no longer asks for anything. */
function wake(task: QueueTask): QueueTask {
  if (task.state === "parked") return { ...task, judgement: undefined };
  return task.state === "waiting" ? { ...task, state: "queued", judgement: undefined } : task;
}

/** Keeps a task in step with what other commands, such as `pawl gate answer` and `pawl cancel`, do to its run. */
export const RUN_REDUCERS: Record<string, (task: QueueTask) => QueueTask> = {
  "gate.answered": wake,
  "run.start": (task) => (hasEnded(task) ? task : { ...task, state: "active", judgement: undefined }),
};
