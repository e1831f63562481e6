import type { Conversation } from "../../agents/types.ts";
import type { ActionClass } from "../../core/action-classes.ts";
import { describeCheck, type TaskSpec } from "../../core/contract.ts";
import type { Evidence } from "../../core/evidence.ts";
import type { Failure } from "../../core/failure.ts";
import type { Usage } from "../../core/usage.ts";
import type { Report } from "../../core/work.ts";
import type { GateEvent, SealedSecret } from "../../gates/gate.ts";
import type { Obstacle } from "../../git/move-branch.ts";
import type { Ending, Head, ProviderState, RunFacts } from "./run-record.ts";
import type {
  Approval,
  Attempt,
  FailedState,
  Refusal,
  RepairRound,
  Review,
  Seat,
  Work,
} from "./task-record.ts";

/** How an agent's invocation ended, before any judgement of its work. */
export type AttemptEnd =
  | { how: "finished" }
  | { how: "failed"; failure: Failure }
  /** By Ctrl-C, a cancel or a reboot. It can be resumed and costs no repair. */
  | { how: "stopped" }
  /** The agent no longer knew the conversation that it was to resume. */
  | { how: "forgotten" };

export interface AttemptResult {
  end: AttemptEnd;
  /** The task's work as it now stands. */
  work?: Work;
  report?: Report;
  conversation?: Conversation;
  /** Absent when no agent was invoked. */
  usage?: Usage;
  seat?: Seat;
  denials: string[];
  warnings?: string[];
  /** The agent's own note on its progress. It is shown, and never taken as evidence. */
  checkpoint?: string;
  /** What the agent says that it looked at and suggests, unparsed, for a loop to read. */
  findings?: { scanned?: unknown; candidates?: unknown };
}

/** Where git shows a task's commit to be, against what the journal last knew. */
export type Whereabouts =
  | { is: "landed" | "integrated"; commit: string }
  /** On a run branch that the target has left behind; it goes through the merge queue again. */
  | { is: "queued"; work: Work; order: number }
  /** Nowhere, so the task is to be done again. */
  | { is: "undone" }
  | { is: "lost"; reason: string };

export type Placement = Whereabouts & { task: string; contractVersion: number };

type RunEvent =
  | {
      type: "run.start";
      attempt: number;
      resumes: boolean;
      facts: RunFacts;
      providers: Record<string, ProviderState>;
    }
  | { type: "run.warned"; message: string }
  | { type: "run.blocked"; failure: Failure }
  | { type: "run.canceled" }
  | ({ type: "run.done"; attempt: number } & Ending)
  | { type: "provider.parked"; provider: string; reason: string; until: number; strikes: number }
  | { type: "budget.offered"; key: string; ceilingUsd: number }
  | { type: "budget.raised"; key: string; ceilingUsd: number }
  | { type: "check.ran"; task?: string; purpose: string; reuseKey: string; evidence: Evidence };

type TaskEvent = { task: string } & (
  | {
      type: "task.defined";
      spec: TaskSpec;
      position: number;
      contractVersion: number;
      isUnverified: boolean;
      /** Whether it starts over, on a fresh ladder. */
      isFresh: boolean;
    }
  /** No longer among the run's tasks. */
  | { type: "task.removed" }
  /** The operator gave it a fresh ladder within the same run attempt. */
  | { type: "task.retried" }
  | { type: "attempt.started"; attempt: Attempt; batches: number }
  | ({ type: "attempt.ended"; attemptId: string; provider: string } & AttemptResult)
  /** The agent's own note, numbered from 1 over the task's life. */
  | { type: "attempt.checkpoint"; attemptId: string; number: number; text: string }
  | { type: "review.ended"; attemptId: string; review: Review }
  | { type: "task.accepted"; contractVersion: number; tree: string; paths: string[] }
  /** `isUnread`: it is a report that neither a check nor a reviewer has looked at. */
  | { type: "task.verified"; contractVersion: number; reason: string; isExempt?: boolean; isUnread?: true }
  /** It passed, and now needs the operator's approval. */
  | { type: "task.submitted"; contractVersion: number; isUnread?: true }
  | { type: "task.decided"; approval: Approval }
  | { type: "task.confirmed"; classes: ActionClass[]; isAllowed: boolean }
  | { type: "task.failed"; contractVersion: number; failure: Failure }
  | { type: "task.reopened"; failure: Failure }
  | ({ type: "task.repair"; usesFallback: boolean } & RepairRound)
  | { type: "task.waiting"; reason: string; gate?: string }
  | { type: "task.released"; answer?: string; secret?: SealedSecret }
  | { type: "task.ended"; state: FailedState; reason: string; refusal?: Refusal; isReplaced?: boolean }
);

type LandingEvent =
  | {
      type: "branch.synced";
      head: Head;
      placements: Placement[];
      droppedChecks: string[];
      /** How many of the run's withdrawn contracts it has seen to. */
      withdrawals?: number;
    }
  | { type: "target.moved" }
  /** A commit made for this contract must leave the run's branch, if it is there. */
  | { type: "contract.withdrawn"; digest: string }
  | { type: "batch.started"; tasks: string[]; from: string; to: string }
  | { type: "batch.refused"; tasks: string[]; reason: string }
  | {
      type: "batch.integrated";
      batch: number;
      tip: string;
      red: string[];
      commits: { task: string; commit: string }[];
    }
  | { type: "advance.started"; from?: string; to: string }
  | { type: "advance.blocked"; tip: string; obstacle: Obstacle; isLastTry: boolean }
  | { type: "advance.done"; to: string; tasks: string[] }
  | { type: "final.checked"; tip: string; red: string[] };

export type EngineEvent = RunEvent | TaskEvent | LandingEvent | GateEvent;

export type EventOf<Type extends EngineEvent["type"]> = Extract<EngineEvent, { type: Type }>;

/** The tasks whose records an event may change. */
export function tasksTouchedBy(event: EngineEvent): string[] {
  if (event.type === "branch.synced") return event.placements.map(({ task }) => task);
  if (event.type === "batch.integrated") return event.commits.map(({ task }) => task);
  if (event.type === "batch.started" || event.type === "advance.done") return event.tasks;
  if (event.type === "check.ran" && event.evidence.verdict !== "flaky") return [];
  return "task" in event && event.task !== undefined ? [event.task] : [];
}

/** The tasks that an event is about, whether or not it changes them. */
export function tasksNamedIn(event: EngineEvent): string[] {
  if ("tasks" in event) return event.tasks;
  if ("commits" in event) return event.commits.map(({ task }) => task);
  const about = event.type === "gate.opened" ? event.gate : event;
  return "task" in about && about.task !== undefined ? [about.task] : [];
}

/** What an agent or reviewer spent, if the event tells of any. */
export function usageIn(event: EngineEvent): Usage | undefined {
  if (event.type === "review.ended") return event.review.usage;
  return "usage" in event ? event.usage : undefined;
}

export function noteFlaky(
  record: { flakyChecks: string[] },
  { evidence }: EventOf<"check.ran">,
): { flakyChecks: string[] } {
  return { flakyChecks: [...new Set([...record.flakyChecks, describeCheck(evidence.check)])] };
}
