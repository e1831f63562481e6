import type { QueueEvent } from "./queue-events.ts";
import { type QueueTask, STATE_AFTER } from "./queue-task.ts";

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
      return { ...task, state: "active", run: event.run, target: event.target, judgement: undefined };
    case "queue.judged":
      return { ...task, state: STATE_AFTER[event.judgement.outcome], judgement: event.judgement };
    case "queue.parked":
      return { ...task, state: "parked", reason: event.reason };
    case "queue.requeued":
      return { ...task, state: "queued", priority: event.priority, reason: undefined, judgement: undefined };
    case "queue.revised":
      return { ...task, revisedBy: event.by };
    case "queue.superseded":
      return { ...task, supersededBy: event.by };
  }
}

/** A waiting task has something to do again. */
export function wake(task: QueueTask): QueueTask {
  return task.state === "waiting" ? { ...task, state: "queued", judgement: undefined } : task;
}
