import type { Host } from "../../app/host.ts";
import { refuseSecretFlags, type TickFlags } from "../../app/queues/tick-flags.ts";
import { type TickOrder, tickQueue } from "../../app/queues/tick-queue.ts";
import type { Session } from "../../app/session.ts";
import { oneLine } from "../../core/text.ts";
import { type Phase, phaseOf } from "../../queues/evidence/progress.ts";
import type { QueueTask } from "../../queues/queue-task.ts";
import { readQueueTaskOfRun } from "../../queues/store/queue-queries.ts";
import { describeEvent } from "../views/describe-event.ts";
import { viewQueueTask } from "../views/queue-task-view.ts";
import type { TickView } from "../views/tick-view.ts";
import { type TickOptions, tickOptions } from "./queue-options.ts";

const LONGEST_LINE = 1000;

/** Those of a command's options that a tick runs with. */
export function readTickFlags(options: TickOptions): TickFlags {
  const { queue: _queue, notify, ...others } = options;
  const entries = Object.entries(others).filter(([name]) => name in tickOptions.shape);
  const flags = { ...Object.fromEntries(entries), notify: notify === true ? undefined : notify };
  refuseSecretFlags(flags);
  return flags;
}

/** One tick, with its progress told as it goes and kept for the result. */
export async function reportTick(session: Session, order: TickOrder, host: Host): Promise<TickView> {
  const progress: TickView["progress"] = [];
  function report(task: string, phase: Phase, words: string): void {
    const line = oneLine(words, LONGEST_LINE);
    progress.push({ task, phase, line });
    host.notify(`${phase.replace("_", " ").padEnd(17)}${line}`);
  }

  const onEvent: Host["onEvent"] = (stored) => {
    host.onEvent(stored);
    const phase = phaseOf(stored.event);
    const task = phase && readQueueTaskOfRun(session.journal, stored.stream);
    if (phase && task) report(task.id, phase, describeEvent(stored.event));
  };
  const onJudged = ({ id, judgement }: QueueTask): void =>
    report(id, "final_judgement", `task ${id}: ${judgement?.outcome}`);

  const tick = await tickQueue(session, { ...order, onJudged }, { ...host, onEvent });
  if (tick.found !== "task") return { queue: order.queue, outcome: tick.found, progress };
  const outcome = tick.task.judgement?.outcome ?? "runtime_interrupted";
  return { queue: order.queue, outcome, task: viewQueueTask(session, tick.task), progress };
}
