import * as z from "zod";
import { readSchedulerState } from "../../app/scheduler/scheduler-state.ts";
import { findServer } from "../../app/server/server-address.ts";
import { schedulerOptions } from "../../app/server/server-options.ts";
import { defineOperation } from "../operation.ts";

const sourcesView = z.array(z.object({ name: z.string(), fault: z.string().optional() }));
const choreView = z.object({ id: z.string(), source: z.string(), fault: z.string().optional() });

const passView = z.object({
  pid: z.number(),
  startedAt: z.number(),
  heartbeatAt: z.number(),
  nextWakeAt: z.number().optional(),
  sources: sourcesView,
  chores: z.array(choreView.extend({ dueAt: z.number(), isRunning: z.boolean() })),
});

const schedulerView = z.object({
  isAlive: z.boolean(),
  isBeating: z.boolean(),
  url: z.string().optional(),
  server: passView.optional(),
  tick: passView.optional(),
});

export const schedulerStatus = defineOperation({
  name: "scheduler.status",
  summary: "Show whether the scheduler is alive, what it drives and when it wakes next.",
  authority: "anyone",
  readOnly: true,
  input: z.object({}),
  output: schedulerView,
  run: (_input, { places }) => ({ ...readSchedulerState(places, Date.now()), url: findServer(places)?.url }),
});

export const tick = defineOperation({
  name: "tick",
  summary: "Do every chore that is due, once, unless a running server sees to them.",
  authority: "caller",
  lasting: "work",
  input: schedulerOptions,
  output: z.object({
    outcome: z.enum(["done", "idle", "left-to-server", "failed", "interrupted"]),
    done: z.array(choreView),
    sources: sourcesView,
    nextDueAt: z.number().optional(),
  }),
  async run({ jobs }, session, host) {
    const { isBeating, server } = readSchedulerState(session.places, Date.now());
    if (isBeating && server) return { outcome: "left-to-server" as const, done: [], sources: server.sources };

    const { prepareScheduler } = await import("../../app/scheduler/prepare-scheduler.ts");
    const { tickOnce } = await import("../../app/scheduler/tick-once.ts");
    session.createJournal();
    const interrupt = host.catchInterrupt();
    const report = await tickOnce(
      prepareScheduler(session, { jobs, log: host.notify, halt: interrupt, interrupt }),
    );
    if (interrupt.aborted) return { ...report, outcome: "interrupted" as const };
    if ([...report.done, ...report.sources].some(({ fault }) => fault !== undefined))
      return { ...report, outcome: "failed" as const };
    return { ...report, outcome: report.done.length === 0 ? ("idle" as const) : ("done" as const) };
  },
});
