import type { Journal } from "../../journal/journal.ts";
import { readRecords } from "../../journal/read-records.ts";
import { type Loop, stateOf } from "../loop.ts";

export type QueueLoop = Loop & { body: { queue: string } };

/** A queue is scheduled by a loop whose body it is, and in no other way. Gives one loop for each such queue. */
export function listQueueLoops(journal: Journal): QueueLoop[] {
  const query = "SELECT record FROM loops WHERE record ->> '$.body.kind' = 'queue' ORDER BY name";
  const scheduled = readRecords<QueueLoop>(journal, query).filter((loop) => stateOf(loop) === "scheduled");
  return [...new Map(scheduled.map((loop) => [loop.body.queue, loop])).values()];
}
