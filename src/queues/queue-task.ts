import { join } from "node:path";
import { type Places, queueFolder } from "../config/places.ts";
import type { Check } from "../core/contract.ts";
import type { Failure } from "../core/failure.ts";
import type { Audience, Origin } from "../outbox/notice.ts";

/** Where a task stands in its queue. What its agent and checks are doing is in its run. */
export const QUEUE_STATES = ["queued", "active", "waiting", "parked", "done", "failed", "canceled"] as const;

export type QueueState = (typeof QUEUE_STATES)[number];

/** Each word that a tick can end in, and where it leaves the task. */
export const STATE_AFTER = {
  /** Accepted, and held on the run's branch. */
  ready_to_apply: "done",
  /** Accepted, and on the target. */
  landed: "done",
  /** Accepted, with nothing to apply: a report, or a task that rightly changed nothing. */
  completed: "done",
  ready_for_human_review: "waiting",
  blocked: "waiting",
  /** Stopped with its work saved. The next tick carries on, and no revision is spent. */
  runtime_interrupted: "queued",
  /** The agent kept crashing or hanging, so its work was never judged. */
  runtime_blocked: "failed",
  needs_revision: "failed",
  rejected: "failed",
  superseded: "canceled",
  canceled: "canceled",
} as const satisfies Record<string, QueueState>;

export type Outcome = keyof typeof STATE_AFTER;

export interface FinalJudgement {
  outcome: Outcome;
  /** One plain line. */
  summary: string;
  /** The one thing to do next. */
  next?: string;
  /** The version of the contract that was judged. */
  contractVersion: number;
  /** The tree of the task's work, and the commit that holds it. */
  tree?: string;
  commit?: string;
  /** The file that holds its report, if its product is one. */
  report?: string;
  /** The checks that did not pass on that tree. */
  unmet: string[];
  /** What stands in the way. */
  blocker?: string;
  /** For `needs_revision`: what the revision is told. */
  failure?: Failure;
  /** The open gate that asks about it. */
  gate?: string;
  /** Equal for two failures that differ only in noise. */
  signature?: string;
  /** Equal for two pieces of work that make the same change. */
  diff?: string;
  /** No check at all applied. */
  isUnverified: boolean;
}

export interface Amendment {
  /** The version of the contract that it makes. */
  version: number;
  /** Verbatim. */
  message: string;
  checks: Check[];
  origin?: Origin;
}

/** What a revision does differently. At least one part is new. */
export interface Strategy {
  diagnosis?: string;
  tactic?: string;
  evidence?: string;
  verification?: string;
}

export interface Revision {
  /** The task that it revises, and whose work it starts from. */
  source: string;
  /** The first revision is round 1. */
  round: number;
  strategy: Strategy;
  /** The refusals that the operator overrode with `--force`. */
  overrode: string[];
}

/** What is asked for. It never changes; amendments add to it. */
export interface TaskRequest {
  queue: string;
  /** Verbatim. */
  message: string;
  title: string;
  /** Higher goes first. Equal ones go in the order that they came. */
  priority: number;
  product: "change" | "report";
  /** Its own, beside the queue's. */
  checks: Check[];
  files: string[];
  criteria: string[];
  /** Once set, by the settings that it was added or ticked under, it stays. Revisions inherit it. */
  needsApproval?: boolean;
  /** The conversation that it came from. Its notices go back there. */
  origin?: Origin;
  /** The backlog item that it does, and the branch that it lands on for the next item. Revisions inherit it. */
  project?: { name: string; item: string; branch: string };
  revision?: Revision;
  /** The tasks that it replaced. */
  supersedes: string[];
  /** It was asked to start at once, so it can be amended or replaced before its first tick. */
  isImmediate?: boolean;
  /** The flags that it was added and last ticked with. A later tick lays its own over them. */
  flags?: Record<string, unknown>;
}

export interface Parking {
  reason: string;
  /** When a tick may take it again. Absent: only once it is requeued. */
  until?: number;
}

export interface QueueTask extends TaskRequest {
  /** Unique in the repository, such as `q12`. It is also the id of the one task of its run. */
  id: string;
  number: number;
  state: QueueState;
  addedAt: number;
  amendments: Amendment[];
  /** Set by its first tick. */
  run?: string;
  target?: string;
  /** Whether its latest tick was to stop short of the target. */
  holds?: boolean;
  /** Who hears of it, since its latest tick. See `audienceOfTask`. */
  audience?: Audience;
  judgement?: FinalJudgement;
  parking?: Parking;
  /** Set until its run has stopped and its work is saved. */
  isCanceling?: boolean;
  revisedBy?: string;
  supersededBy?: string;
}

/** The source of the task's run, and the stream of its queue events. */
export function sourceOf({ queue, id }: Pick<QueueTask, "queue" | "id">): string {
  return `queue:${queue}:${id}`;
}

export function evidenceFolderOf(places: Places, { queue, id }: QueueTask): string {
  return join(queueFolder(places, queue), "tasks", id);
}

export function contractVersionOf({ amendments }: Pick<QueueTask, "amendments">): number {
  return amendments.length + 1;
}

export function hasEnded({ state }: Pick<QueueTask, "state">): boolean {
  return state === "done" || state === "failed" || state === "canceled";
}

/** It must do no more work, and has yet to be judged. */
export function isStopping(task: QueueTask): boolean {
  return !hasEnded(task) && (task.isCanceling === true || task.supersededBy !== undefined);
}

/** A tick may begin it, or carry it on. */
export function isStartable(task: QueueTask): boolean {
  return (task.state === "queued" || task.state === "active") && !isStopping(task);
}

/** Under way, or asked to be: what a conversation means by "the current loop". */
export function isCurrent(task: QueueTask): boolean {
  return !hasEnded(task) && task.state !== "parked" && (task.run !== undefined || task.isImmediate === true);
}

/** The flags that name the task on a command line. */
export function flagsFor({ queue, id }: Pick<QueueTask, "queue" | "id">): string {
  return `--queue ${queue} --task-id ${id}`;
}

/** The command that carries the task on. */
export function tickCommandOf({ queue, project }: QueueTask): string {
  return project === undefined
    ? `pawl queue run --queue ${queue}`
    : `pawl project run --project ${project.name}`;
}
