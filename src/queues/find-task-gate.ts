import { InputError } from "../core/errors.ts";
import { readTask } from "../engine/store/run-queries.ts";
import type { GateRecord } from "../gates/gate.ts";
import { findGate, listGates } from "../gates/gate-store.ts";
import type { Journal } from "../journal/journal.ts";
import type { QueueTask } from "./queue-task.ts";
import { findQueueTask, readQueueTaskOfRun } from "./store/queue-queries.ts";

/** By the gate's own id, or as `TASK:GATE`, or as `TASK:CHECKPOINT` for the question asked at that checkpoint. */
export function findTaskGate(
  journal: Journal,
  name: string,
  queue?: string,
): { gate: GateRecord; task: QueueTask } {
  const [first = "", place] = name.split(/:(.*)/s);
  const gate =
    place === undefined ? findGate(journal, first) : findAt(journal, findQueueTask(journal, first), place);
  const task = readQueueTaskOfRun(journal, gate.owner);
  if (task !== undefined) return { gate, task: findQueueTask(journal, task.id, queue) };
  throw new InputError({
    message: `Gate ${name} is no queue task's.`,
    fix: "Answer it with `pawl gate answer`.",
  });
}

function findAt(journal: Journal, { id, run = "" }: QueueTask, place: string): GateRecord {
  const gates = listGates(journal, { all: true }).filter(({ owner }) => owner === run);
  const checkpoint = readTask(journal, run, id)?.checkpoint?.number ?? 0;
  const gate = place === String(checkpoint) ? gates.at(-1) : gates.find((each) => each.id === place);
  if (gate !== undefined) return gate;
  throw new InputError({
    message: `Task ${id} has no gate at "${place}". Its latest checkpoint is ${checkpoint}.`,
    fix: "Run `pawl gate list` for the open ones.",
  });
}
