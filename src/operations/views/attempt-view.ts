import * as z from "zod";
import type { Timeline } from "../../core/timeline.ts";
import type { EngineEvent } from "../../engine/state/events.ts";
import type { StoredEvent } from "../../journal/event.ts";

export const attemptView = z.object({
  task: z.string(),
  /** `<run attempt>.<number>` */
  id: z.string(),
  /** `start`, or the repair that it makes. */
  action: z.string(),
  slot: z.number(),
  agent: z.string(),
  startedAt: z.number(),
  endedAt: z.number().optional(),
  /** `finished`: the agent has ended, and no judgement has come of it. */
  result: z.enum(["running", "finished", "accepted", "failed", "waiting", "stopped"]),
  failure: z.object({ kind: z.string(), message: z.string() }).optional(),
  costUsd: z.number().optional(),
});

export type AttemptView = z.output<typeof attemptView>;
export type TimelineView = Timeline<AttemptView>;

/** All that `traceAttempts` reads. */
export const ATTEMPT_EVENTS = [
  "attempt.started",
  "attempt.ended",
  "task.failed",
  "task.waiting",
  "task.accepted",
  "task.verified",
  "task.submitted",
] satisfies EngineEvent["type"][];

/** Each attempt with what came of it, oldest first. */
export function traceAttempts(events: StoredEvent<EngineEvent>[]): AttemptView[] {
  const attempts: AttemptView[] = [];
  const latest = new Map<string, AttemptView>();
  for (const { event, at } of events) {
    if (event.type === "attempt.started") {
      const { id, action, slot, agent } = event.attempt;
      const started = { task: event.task, id, action, slot, agent: agent.name, startedAt: at };
      const attempt: AttemptView = { ...started, result: "running" };
      attempts.push(attempt);
      latest.set(event.task, attempt);
    }
    const attempt = "task" in event ? latest.get(event.task ?? "") : undefined;
    if (attempt !== undefined) Object.assign(attempt, updateFor(attempt, event, at));
  }
  return attempts;
}

function updateFor(attempt: AttemptView, event: EngineEvent, at: number): Partial<AttemptView> {
  switch (event.type) {
    case "attempt.ended": {
      const { end, usage } = event;
      const ended = { endedAt: at, costUsd: usage?.costUsd };
      if (end.how === "failed") return { ...ended, ...failWith(end.failure) };
      return { ...ended, result: end.how === "finished" ? "finished" : "stopped" };
    }
    case "task.failed":
      return failWith(event.failure);
    case "task.waiting":
      return attempt.result === "failed" && !event.gate?.startsWith("budget:") ? { result: "waiting" } : {};
    case "task.accepted":
    case "task.verified":
    case "task.submitted":
      return { result: "accepted", failure: undefined };
    default:
      return {};
  }
}

function failWith({ kind, message }: { kind: string; message: string }): Partial<AttemptView> {
  return { result: "failed", failure: { kind, message } };
}
