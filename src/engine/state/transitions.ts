import type { Inheritance } from "../../core/contract.ts";
import type { Brief, TaskRecord, TaskState } from "./task-record.ts";

export type Update = Partial<TaskRecord>;

type Ladder = Omit<
  TaskRecord,
  "id" | "position" | "title" | "digest" | "contractVersion" | "isUnverified" | "spend"
>;

// What a task lets go of whenever it changes state.
const LEAVING: Update = {
  reason: undefined,
  failure: undefined,
  refusal: undefined,
  waitingOn: undefined,
  queued: undefined,
  endedAt: undefined,
};

export function enter(state: TaskState, update: Update = {}): Update {
  return { ...LEAVING, state, ...update };
}

/** A fresh ladder. An attempt that is still open stays on record, as its agent has yet to be stopped. */
export function startOver(earlier: TaskRecord | undefined): Ladder {
  return {
    state: "pending",
    invocations: 0,
    attempts: 0,
    rounds: [],
    brief: { action: "start" },
    usesFallback: false,
    attempt: earlier?.isAttemptOpen ? earlier.attempt : undefined,
    isAttemptOpen: earlier?.isAttemptOpen ?? false,
    denials: [],
    reviews: [],
    conflictPaths: [],
    isReopened: false,
    flakyChecks: [],
    spentUsd: 0,
  };
}

/** Its invocations go on counting, as an attempt's id must be unique within the run attempt. */
export function retry(task: TaskRecord): Update {
  const cleanSlate = { work: undefined, report: undefined, conversation: undefined, approval: undefined };
  const start = { startedAt: undefined, startedAfterBatch: undefined, confirmations: undefined };
  return enter("pending", { ...startOver(task), ...cleanSlate, ...start, invocations: task.invocations });
}

/** A task that revises an earlier one begins with what that one left. */
export function inherit(startsFrom: Inheritance | undefined): Update {
  if (startsFrom === undefined) return {};
  const { work, report } = startsFrom;
  return { work, report, brief: { action: work === undefined ? "start" : "revise" } };
}

/** The work so far is revised for the new contract. A commit made for the old one no longer counts, nor does a confirmation. */
export function amend(task: TaskRecord): Update {
  const next: Brief = task.work === undefined ? { action: "start" } : { action: "revise", isAmended: true };
  const brief = { ...next, answer: task.brief.answer };
  return enter("pending", {
    brief,
    confirmations: undefined,
    commit: undefined,
    integratedInBatch: undefined,
    isReopened: false,
  });
}
