import * as z from "zod";
import type { Session } from "../../app/session.ts";
import { formatIso } from "../../core/time.ts";
import { readPull } from "../../pulls/pull-store.ts";
import { readCodeTask } from "../../queues/code/code-task.ts";
import { nextStepOf, STAGES, stageOf } from "../../queues/code/readiness.ts";
import {
  contractVersionOf,
  evidenceFolderOf,
  type Outcome,
  QUEUE_STATES,
  type QueueTask,
  STATE_AFTER,
} from "../../queues/queue-task.ts";
import { pullView, viewPull } from "./pull-view.ts";

export const judgementView = z.object({
  outcome: z.enum(Object.keys(STATE_AFTER) as Outcome[]),
  summary: z.string(),
  next: z.string().optional(),
  contractVersion: z.number(),
  tree: z.string().optional(),
  commit: z.string().optional(),
  report: z.string().optional(),
  unmet: z.array(z.string()),
  blocker: z.string().optional(),
  gate: z.string().optional(),
  signature: z.string().optional(),
  diff: z.string().optional(),
  isUnverified: z.boolean(),
});

export const queueTaskView = z.object({
  id: z.string(),
  queue: z.string(),
  state: z.enum(QUEUE_STATES),
  title: z.string(),
  message: z.string(),
  priority: z.number(),
  contractVersion: z.number(),
  addedAt: z.string(),
  origin: z.record(z.string(), z.string()).optional(),
  project: z.object({ name: z.string(), item: z.string() }).optional(),
  run: z.string().optional(),
  judgement: judgementView.optional(),
  /** How far its work has come towards the user's checkout. */
  stage: z.enum(STAGES),
  pullRequest: pullView.optional(),
  parking: z.object({ reason: z.string(), until: z.number().optional(), next: z.string() }).optional(),
  revision: z
    .object({
      source: z.string(),
      round: z.number(),
      strategy: z.record(z.string(), z.string()),
      overrode: z.array(z.string()),
    })
    .optional(),
  revisedBy: z.string().optional(),
  supersedes: z.array(z.string()),
  supersededBy: z.string().optional(),
  /** The folder that its last judgement's evidence was written to. */
  evidence: z.string().optional(),
});

export type QueueTaskView = z.output<typeof queueTaskView>;

export function viewQueueTask({ places, journal }: Session, task: QueueTask): QueueTaskView {
  const pull = readPull(journal, task.run ?? "");
  const subject = readCodeTask(journal, task);
  const next = nextStepOf(subject);
  return queueTaskView.parse({
    ...task,
    judgement: task.judgement && { ...task.judgement, next },
    stage: stageOf(subject),
    pullRequest: pull && viewPull(pull),
    contractVersion: contractVersionOf(task),
    addedAt: formatIso(task.addedAt),
    parking: task.state === "parked" ? { ...task.parking, next } : undefined,
    evidence: task.run && task.judgement && evidenceFolderOf(places, task),
  });
}
