import * as z from "zod";
import type { Host } from "../../app/host.ts";
import { readRememberedSinks } from "../../app/notices/scope-sinks.ts";
import { followPull } from "../../app/pulls/follow-pull.ts";
import type { Queue } from "../../app/queues/open-queue.ts";
import { openQueue } from "../../app/queues/open-queue.ts";
import { withDelivery } from "../../app/queues/queue-notices.ts";
import type { TickOrder } from "../../app/queues/tick-queue.ts";
import type { Session } from "../../app/session.ts";
import { text } from "../../config/text-schema.ts";
import { InputError } from "../../core/errors.ts";
import { findQueueTask } from "../../queues/store/queue-queries.ts";
import { defineOperation } from "../operation.ts";
import { viewQueueTask } from "../views/queue-task-view.ts";
import { type TickView, tickView } from "../views/tick-view.ts";
import { limitSchema, type TickOptions, tickOptions } from "./queue-options.ts";
import { readTickFlags, reportTick } from "./report-tick.ts";

export const queueRun = defineOperation({
  name: "queue.run",
  summary: "Take a queue's next task as far as it goes without a person.",
  authority: "caller",
  lasting: "work",
  input: tickOptions.extend({ taskId: text.optional() }),
  output: tickView,
  async run(input, session, host) {
    const task =
      input.taskId === undefined ? undefined : findQueueTask(session.journal, input.taskId, input.queue);
    const queue = await openQueue(session, { ...input, queue: task?.queue ?? input.queue });
    await refuseUnheard(session, queue, input);
    session.createJournal();
    const flags = readTickFlags(input);
    const order = { queue: queue.name, flags, task: task?.id, interrupt: host.catchInterrupt() };
    return withDelivery(session, queue, flags, host, async () =>
      awaitCi(session, host, order, await reportTick(session, order, host)),
    );
  },
});

export const queueDrain = defineOperation({
  name: "queue.drain",
  summary: "Tick a queue until it is idle.",
  authority: "caller",
  lasting: "work",
  input: tickOptions.extend({ limit: limitSchema.optional() }),
  output: z.object({
    queue: z.string(),
    end: z.enum(["idle", "busy", "limit", "interrupted"]),
    ticks: z.array(tickView),
  }),
  async run(input, session, host) {
    const queue = await openQueue(session, input);
    await refuseUnheard(session, queue, input);
    session.createJournal();
    const flags = readTickFlags(input);
    const order = { queue: queue.name, flags, interrupt: host.catchInterrupt() };
    const ticks: TickView[] = [];

    async function drain(): Promise<"idle" | "busy" | "limit" | "interrupted"> {
      while (ticks.length !== input.limit) {
        const tick = await reportTick(session, order, host);
        if (tick.outcome === "idle" || tick.outcome === "busy") return tick.outcome;
        ticks.push(tick);
        // A fault of the machine would meet the same task again, without end.
        if (order.interrupt.aborted || tick.outcome === "runtime_interrupted") return "interrupted";
      }
      return "limit";
    }
    return withDelivery(session, queue, flags, host, async () => {
      const end = await drain();
      for (const [position, tick] of ticks.entries())
        ticks[position] = await awaitCi(session, host, order, tick);
      return { queue: queue.name, end, ticks };
    });
  },
});

/** Once the queue's lock is free, follows the tick's pull request through CI. */
async function awaitCi(
  session: Session,
  host: Host,
  { flags, interrupt }: TickOrder,
  tick: TickView,
): Promise<TickView> {
  const { task } = tick;
  if (task?.pullRequest === undefined || flags?.wait === false) return tick;
  await followPull(session, host, { run: task.pullRequest.run, waits: true, interrupt });
  return { ...tick, task: viewQueueTask(session, findQueueTask(session.journal, task.id)) };
}

async function refuseUnheard(
  session: Session,
  { name, config }: Queue,
  { notify, notifyCommand }: TickOptions,
): Promise<void> {
  if (notify !== true || config.sinks !== undefined || notifyCommand !== undefined) return;
  if (Object.keys(await readRememberedSinks(session, name)).length > 0) return;
  throw new InputError({
    message: "--notify has no sink to send to.",
    fix: "Add one under `sinks` in .pawl/config.yaml, or pass --notify-command.",
  });
}
