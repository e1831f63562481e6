import * as z from "zod";
import { HEALTHS, VERDICTS } from "../../loops/health.ts";
import { OUTCOMES } from "../../loops/outcome.ts";

const optional = z.string().optional();

const refView = z.object({
  kind: z.enum(["item", "gate", "run", "commit"]),
  id: z.string(),
  url: optional,
  /** The ticket's own state, which is no outcome. */
  state: optional,
});

const proofView = z.object({ command: z.string(), tree: z.string(), verdict: z.string(), output: optional });

/** One finished tick: the output of `loop.run`. Times are epoch milliseconds. */
export const loopTickView = z.object({
  loop: z.string(),
  /** 0 when there was no journal to count it. */
  tick: z.number(),
  outcome: z.enum(OUTCOMES),
  summary: z.string(),
  /** The slot that it served. Absent when none was due. */
  slot: z.number().optional(),
  startedAt: z.number(),
  endedAt: z.number(),
  runbook: z.string(),
  degradations: z.array(z.string()),
  refs: z.array(refView),
  evidence: z.array(proofView),
});

const missView = z.object({
  /** The first and last of `count` consecutive slots. */
  first: z.number(),
  last: z.number(),
  count: z.number(),
  reason: z.string(),
});

/** The output of `loop.history`, newest first. */
export const loopHistoryView = z.object({
  loop: z.string(),
  ticks: z.array(loopTickView),
  misses: z.array(missView),
});

/** Something that waits for the operator. `ref` is absent until it could be filed. */
const matterView = z.object({
  kind: z.enum(["escalation", "retirement", "approval"]),
  what: z.string(),
  ref: refView.optional(),
});

export const loopView = z.object({
  name: z.string(),
  health: z.enum(HEALTHS),
  state: z.enum(["unproven", "scheduled", "paused", "retired"]),
  body: z.string(),
  /** What its registration calls for, and what the journal shows, each as a sentence. */
  expected: z.string(),
  observed: z.string(),
  remedy: optional,
  runbook: z.string(),
  isRunning: z.boolean(),
  dueAt: z.number().optional(),
  last: loopTickView.optional(),
  /** The last five, newest first. */
  recent: z.array(z.enum(OUTCOMES)),
  missed: z.number(),
  matters: z.array(matterView),
});

/** The output of `loop.status`. */
export const fleetView = z.object({
  verdict: z.enum(VERDICTS),
  summary: z.string(),
  isSchedulerAlive: z.boolean(),
  loops: z.array(loopView),
});

/** The output of `loop.runbook`. */
export const runbookView = z.object({
  loop: z.string(),
  file: z.string(),
  exists: z.boolean(),
  /** The values that the runner enforces, as they are written. */
  values: z.record(z.string(), z.string()),
  sections: z.array(z.object({ title: z.string(), text: z.string() })),
  problems: z.array(z.object({ line: z.number().optional(), message: z.string(), fix: z.string() })),
});

export type LoopTickView = z.output<typeof loopTickView>;
export type LoopHistoryView = z.output<typeof loopHistoryView>;
export type LoopView = z.output<typeof loopView>;
export type FleetView = z.output<typeof fleetView>;
export type RunbookView = z.output<typeof runbookView>;
