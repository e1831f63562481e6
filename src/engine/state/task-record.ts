import type { AgentChoice, Conversation } from "../../agents/types.ts";
import type { ActionClass } from "../../core/action-classes.ts";
import type { Action, Failure, FailureKind, Repair } from "../../core/failure.ts";
import type { Usage } from "../../core/usage.ts";
import type { Report, Work } from "../../core/work.ts";
import type { SealedSecret, Subject } from "../../gates/gate.ts";
import type { Spend } from "./spend.ts";

export type TaskState =
  "pending" | "running" | "verifying" | "waiting" | "integrated" | "landed" | "verified" | FailedState;

export type FailedState = "quarantined" | "skipped" | "superseded" | "canceled";

export type { Work };

export interface Attempt {
  /** `<run attempt>.<number>`; unique for the task. */
  id: string;
  number: number;
  action: Action;
  /** Which of the run's agent workspaces it uses, from 1. */
  slot: number;
  agent: AgentChoice;
  provider: string;
  base: string;
  /** The repository's checks that were already red on the base. */
  baseRed: string[];
  contractVersion: number;
  resumesConversation: boolean;
  budgetUsd?: number;
}

/** Where an attempt ran, in a run on many machines. */
export interface Seat {
  worker: string;
  /** Which of that worker's workspaces it had. Absent once the worker has left or is lost. */
  slot?: number;
}

export type ReviewQuestion = "criteria" | "no-change" | "changed-checks" | "report";

export interface Review {
  question: ReviewQuestion;
  /** Absent when the reviewer gave none. */
  verdict?: "accept" | "refuse";
  reason: string;
  usage: Usage;
}

export interface RepairRound {
  repair: Repair;
  failure: FailureKind;
  signature: string;
}

/** What the next attempt is for, and what its prompt must tell. */
export interface Brief {
  action: Action;
  failure?: Failure;
  /** The operator's answer to the agent's question. */
  answer?: string;
  /** Stands for an answer that the journal must not hold. */
  secret?: SealedSecret;
  isAmended?: boolean;
}

/** A failed judgement that ended the task, for a way in to have revised. */
export interface Refusal {
  failure: Failure;
  /** The same for two failures that differ only in times, addresses and the like. */
  signature: string;
}

/** The operator's word on work that passed. */
export interface Approval {
  choice: "approve" | "request-changes" | "reject";
  text?: string;
  subject: Subject;
}

export interface TaskRecord {
  id: string;
  position: number;
  title: string;
  digest: string;
  contractVersion: number;
  state: TaskState;
  /** Why it waits, or why it did not make it. */
  reason?: string;

  /** Agent invocations on this ladder. */
  invocations: number;
  /** Those of them that reached the model; one that the provider turned away costs no attempt. */
  attempts: number;
  rounds: RepairRound[];
  brief: Brief;
  usesFallback: boolean;
  attempt?: Attempt;
  /** Its agent may still be running, whatever `state` says, and its slot is taken. */
  isAttemptOpen: boolean;
  conversation?: Conversation & { provider: string; slot: number };
  seat?: Seat;
  work?: Work;
  report?: Report;
  /** The agent's latest note on its progress. It is shown, and never taken as evidence. */
  checkpoint?: { number: number; text: string };
  denials: string[];
  /** The classes of action that the operator has allowed (true) or forbidden (false) for this task. */
  confirmations?: Partial<Record<ActionClass, boolean>>;
  needsApproval?: boolean;
  approval?: Approval;
  /** Set when it was quarantined with no repair in place: its work needs a revision. */
  refusal?: Refusal;
  /** It was superseded by another task, so no later start takes it up again. */
  isReplaced?: boolean;
  /** Of the latest attempt's work. */
  reviews: Review[];

  /** A failure for which no repair has been chosen yet. */
  failure?: Failure;
  /** A gate's key, or else a provider's limit. */
  waitingOn?: { gate?: string; failure?: Failure };
  /** The files that it conflicted on, which it claims until it is integrated. */
  conflictPaths: string[];

  /** Set while it is in the merge queue. */
  queued?: { order: number; paths: string[] };
  /** The version of its contract when it last went into a batch. */
  batchedVersion?: number;
  /** How many batches the run had integrated when its first attempt began, and when it was integrated itself. */
  startedAfterBatch?: number;
  integratedInBatch?: number;
  commit?: string;
  /** It was done, and a check on the final tree showed a regression. */
  isReopened: boolean;

  /** No check at all applies to it. */
  isUnverified: boolean;
  flakyChecks: string[];
  spend: Spend;
  /** What counts against its budget. */
  spentUsd: number;
  startedAt?: number;
  endedAt?: number;
}

export function isDone({ state }: Pick<TaskRecord, "state">): boolean {
  return state === "integrated" || state === "landed" || state === "verified";
}

export function hasFailed({ state }: Pick<TaskRecord, "state">): boolean {
  return state === "quarantined" || state === "skipped" || state === "superseded" || state === "canceled";
}

export function isSettled(task: Pick<TaskRecord, "state">): boolean {
  return isDone(task) || hasFailed(task);
}

export function awaitsJudgement(task: TaskRecord): boolean {
  return task.state === "verifying" && task.queued === undefined && task.failure === undefined;
}

export function attemptOf({ id, attempt }: TaskRecord): Attempt {
  if (attempt === undefined) throw new Error(`Task ${id} has had no attempt.`);
  return attempt;
}

export function workOf({ id, work }: TaskRecord): Work {
  if (work === undefined) throw new Error(`Task ${id} has no snapshot.`);
  return work;
}
